project: warehouse
description: Loads and checks.
retention: {runs: 400d}

calendars:
  banking: {country: NO, holidays: [2030-12-31]}

operations:
  load:
    description: Copies orders.
    timeout: 3h
    settings:
      BATCH_SIZE: {type: integer, default: 500}
    steps:
      - name: extract
        kind: command
        command: |
          echo "first: $BATCH_SIZE"
          echo second
      - {name: round, kind: python, function: "builtins:print", args: [1.5, "2", true, "tRUE"]}
  ping: {steps: [{name: ping, kind: command, command: true}]}
schedules:
  weeknights:
    timezone: Europe/London
    calendar: banking
    triggers:
      - {kind: daily, business_days: true, times: [17:00]}
  often:
    triggers: [{kind: interval, every: 10m}]

jobs:
  Nightly load: {operation: load, schedule: weeknights, arguments: [--full, 1.10, "null"]}
  Liveness: {operation: ping, schedule: often, enabled: false}
