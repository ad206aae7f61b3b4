project: platform
description: Backups and housekeeping.

variables: {PAUSE: 2}

operations:
  back-up:
    steps:
      - {name: dump, kind: command, command: "sleep $PAUSE; echo Wrote 18.4 GiB"}
      - {name: verify, kind: command, command: "sleep $PAUSE; echo The checksums agree"}

  reindex:
    priority: low
    steps:
      - {name: index, kind: command, command: "sleep $PAUSE; echo Indexed 52113 products"}

  check-certificates:
    steps:
      - {name: check, kind: command, command: "sleep $PAUSE; echo No certificate expires within 30 days"}

  report-runtime:
    steps:
      - {name: version, kind: python, function: "platform:python_version"}

schedules:
  small-hours:
    timezone: UTC
    triggers: [{kind: cron, expression: "0 3 * * *"}]
  every-six-hours:
    timezone: Asia/Singapore
    triggers: [{kind: cron, expression: "20 */6 * * *"}]
  mondays:
    timezone: Europe/London
    triggers: [{kind: weekly, weekdays: mon, times: "08:00"}]

jobs:
  Database backup: {operation: back-up, schedule: small-hours, tags: [nightly]}
  Search index: {operation: reindex, schedule: every-six-hours}
  Certificates: {operation: check-certificates, schedule: mondays}
  Runtime inventory: {operation: report-runtime, schedule: mondays}
