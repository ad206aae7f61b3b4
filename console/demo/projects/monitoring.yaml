# Added last, so that something is always about to run. Its history is all real.
project: platform

variables: {CONSOLE_URL: "http://127.0.0.1:8000"}

operations:
  probe-console:
    steps:
      - {name: health, kind: http, url: "${CONSOLE_URL}/health/web"}

  resize-images:
    steps:
      - name: resize
        kind: command
        command: |
          for image in $(seq 40); do
            printf '\033[32m✓\033[0m product-%03d.jpg \033[2m1600 × 1200\033[0m\n' $image
            sleep $PAUSE
          done

schedules:
  every-minute:
    timezone: UTC
    triggers: [{kind: interval, every: 1m}]
  every-three-minutes:
    timezone: UTC
    triggers: [{kind: interval, every: 3m}]

jobs:
  Console probe: {operation: probe-console, schedule: every-minute}
  Thumbnails: {operation: resize-images, schedule: every-three-minutes}
