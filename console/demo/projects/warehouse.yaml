# The demo's commands only print and pause. PAUSE is how long, in seconds.
project: warehouse
description: Brings the shop's orders and stock into the warehouse, and builds its reports.

variables: {REGION: eu, PAUSE: 2}
secrets:
  SHOP_TOKEN: {from_env: SHOP_TOKEN}
connections:
  shop: {from_env: SHOP_URL}

queues:
  warehouse: {width: 1}

calendars:
  london: {country: GB, subdivision: ENG}

operations:
  load-orders:
    description: Copies the day's orders from the shop, and checks them.
    queue: warehouse
    starting_deadline: 1h
    timeout: 3h
    retry: {attempts: 2, delay: 2m}
    data_window: true
    settings:
      BATCH_SIZE: {type: integer, default: 500}
      HISTORICALSTARTDATE: {type: date, default: 2024-01-01}
      SHOP_TOKEN: {type: secret}
    steps:
      - name: extract
        kind: command
        command: |
          echo "Reading $REGION orders for $ROTA_BUSINESS_DATE"
          for table in customers orders order_lines payments refunds; do
            printf '\033[32m✓\033[0m %-12s \033[2m%s rows\033[0m\n' $table $((${#table} * 1873))
          done
          sleep $PAUSE
          echo ORDERS=11238 >> "$ROTA_OUTPUT"
      - name: load
        kind: command
        command: |
          printf '\033[1mLoading\033[0m in batches of %s\n' $BATCH_SIZE
          for percent in 25 50 75 100; do printf '\rstaging %3d%%' $percent; done; echo
          for part in $(seq 12); do
            printf '\033[36mINFO\033[0m merged partition %02d of 12\n' $part
          done
          sleep $PAUSE
          printf '\033[1;32mLoaded\033[0m\n'
      - name: check
        kind: sql
        connection: shop
        statements: ["SELECT region, COUNT(*) AS orders FROM orders GROUP BY region"]
        check: rows > 0
      - {name: refresh, kind: operation, operation: refresh-views}
      - {name: tidy, kind: command, always: true, command: echo "Dropped the staging tables"}
    profiles:
      full:
        settings: {BATCH_SIZE: 20000}
        skip_steps: [refresh]

  refresh-views:
    steps:
      - {name: sales, kind: command, stage: views, command: "sleep $PAUSE; echo Refreshed daily_sales"}
      - {name: margins, kind: command, stage: views, command: "sleep $PAUSE; echo Refreshed margins"}

  load-stock:
    queue: warehouse
    starting_deadline: 1h
    steps:
      - {name: copy, kind: command, command: "sleep $PAUSE; echo Copied stock levels of 14 depots"}

  publish-dashboards:
    steps:
      - {name: publish, kind: command, command: "sleep $PAUSE; echo Published 9 dashboards"}

schedules:
  nightly:
    timezone: Europe/London
    triggers: [{kind: daily, times: ["01:30"]}]
  after-closing:
    timezone: Europe/London
    calendar: london
    triggers: [{kind: daily, business_days: true, times: ["01:40", "13:00"]}]
  quarterly:
    timezone: Europe/London
    triggers: [{kind: monthly, months: [2, 5, 8, 11], weeks: 1, weekdays: sat, times: "18:00"}]

jobs:
  Nightly load: {operation: load-orders, schedule: nightly, tags: [nightly, critical]}
  Full reload: {operation: load-orders, schedule: quarterly, profile: full}
  Stock levels: {operation: load-stock, schedule: after-closing, tags: [nightly]}
  Dashboards:
    operation: publish-dashboards
    after: {operations: [load-orders]}
    tags: [reports]

maintenance:
  patching:
    description: Database patches
    timezone: Europe/London
    duration: 2h
    triggers: [{kind: cron, expression: "0 4 * * sun"}]
