project: bakery
description: One of every kind of definition.
retention: {runs: 3650d, logs: 3650d}
variables: {REGION: north}
secrets:
  TILL_TOKEN: {from_env: SAMPLE_SECRET}
connections:
  shop: {url: "postgresql://baker:rye@db.example.com/shop"}
environments:
  Production: {deploy: manual, variables: {REGION: south}}
agent_groups:
  ovens: {granted: true, timezone: Europe/Berlin}
queues:
  oven: {width: 2}
alerts:
  - {when: [failure, recovery], email: [ops@example.com], channels: [on-call], task: {users: [admin], groups: [bakers]}}
calendars:
  trading: {country: GB, subdivision: ENG, holidays: [2026-12-31]}

operations:
  knead:
    queue: oven
    retry: {attempts: 2, delay: 1m, lost: true}
    settings:
      LOAVES: {type: integer, default: 40}
      TILL_TOKEN: {type: secret}
    steps:
      - {name: run, kind: command, command: 'echo "$LOAVES for the $REGION"'}
    profiles:
      weekend: {settings: {LOAVES: 90}}
  sweep:
    data_window: true
    settings:
      HISTORICALSTARTDATE: {type: date, default: 2026-01-01}
    steps:
      - {name: run, kind: command, argv: [echo, swept]}
  close:
    settings:
      TILL_TOKEN: {type: secret}
    stages: {count: {limit: 2}}
    steps:
      - {name: add, kind: python, function: "math:fsum", args: [1], stage: count}
      - {name: sales, kind: sql, connection: shop, statements: [SELECT 1], stage: count}
      - {name: tell, kind: http, url: "https://example.com/closed", method: POST}
      - {name: mail, kind: email, to: [ops@example.com], subject: Sales, attach: sales}
      - {name: tidy, kind: operation, operation: sweep, when: is_last_business_day_of_month}
      - name: staff
        kind: directory_sync
        directory: staff
        url: ldaps://directory.example.com
        bind_dn: cn=rota,dc=example,dc=com
        bind_password: TILL_TOKEN
        base: dc=example,dc=com

schedules:
  hourly: {timezone: UTC, triggers: [{kind: cron, expression: "0 * * * *"}]}
  evenings:
    timezone: Europe/London
    calendar: trading
    triggers:
      - {kind: daily, business_days: true, times: ["18:00"]}
      - {kind: weekly, weekdays: [sat], times: ["19:00"]}
      - {kind: monthly, business_day: -1, times: ["20:00"]}
      - {kind: yearly, month: 12, day: 24, times: ["21:00"]}
      - {kind: once, at: "2099-01-01T22:00"}
      - {kind: rrule, rule: "DTSTART:20260301T230000\nRRULE:FREQ=WEEKLY;BYDAY=TH"}
  often: {timezone: UTC, triggers: [{kind: interval, every: 90m}]}
  unforeseen:
    timezone: UTC
    triggers:
      - {kind: startup}
      - {kind: sql, connection: shop, query: SELECT MIN(opens_at) FROM days}
  looping: {timezone: UTC, triggers: [{kind: after_end, delay: 5m}]}

jobs:
  Dough: {operation: knead, schedule: hourly, profile: weekend}
  Floor: {operation: sweep, after: {operations: [knead]}}
  Closing: {operation: close, schedule: evenings, environment: Production}
  Spare: {operation: sweep, schedule: often, enabled: false}
  Opening: {operation: close, schedule: unforeseen, enabled: false}
  Loop: {operation: sweep, schedule: looping, enabled: false}

maintenance:
  descaling:
    timezone: UTC
    duration: 2h
    triggers: [{kind: cron, expression: "0 2 * * sun"}]
