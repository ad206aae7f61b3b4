project: finance
description: Rates, settlement and the month's close. Production is deployed by hand.

variables: {PAUSE: 2}
environments:
  Production: {deploy: manual, variables: {LEDGER: main}}

calendars:
  new-york: {market: NYSE}
  euro-payments: {market: ECB}

operations:
  fetch-rates:
    retry: {attempts: 3, delay: 1m, backoff: 2}
    steps:
      - {name: fetch, kind: command, command: "sleep $PAUSE; echo Stored 31 rates for $ROTA_BUSINESS_DATE"}

  settle:
    priority: high
    steps:
      - name: match
        kind: command
        command: "sleep $PAUSE; echo Matched 4210 payments within 0.05"
      - name: post
        kind: command
        command: "sleep $PAUSE; echo Posted to the $LEDGER ledger"
      - {name: close, kind: operation, operation: close-month, when: is_last_business_day_of_month}

  close-month:
    steps:
      - {name: accruals, kind: command, command: "sleep $PAUSE; echo Booked the accruals"}

  remind:
    steps:
      - {name: list, kind: command, command: "sleep $PAUSE; echo 23 invoices are overdue"}

schedules:
  rates-published:
    timezone: Europe/Berlin
    calendar: euro-payments
    triggers: [{kind: daily, business_days: true, times: ["16:15"]}]
  market-close:
    timezone: America/New_York
    calendar: new-york
    triggers: [{kind: daily, business_days: true, times: ["16:30"]}]
  twice-a-week:
    timezone: America/New_York
    calendar: new-york
    triggers: [{kind: weekly, weekdays: [tue, fri], times: ["09:00"], shift: after}]

jobs:
  Exchange rates: {operation: fetch-rates, schedule: rates-published, environment: Production}
  Settlement: {operation: settle, schedule: market-close, environment: Production, tags: [critical]}
  Invoice reminders: {operation: remind, schedule: twice-a-week, environment: Production}
