"""Calls a module's `main` in the installation that the environment names, and prints its answer."""

import gc
import json
import os
import sys
from importlib import import_module

import django

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "console.settings"
    gc.set_threshold(100_000)  # as `rota` does
    django.setup()
    import_module("scheduling.installation").open_installation(create=True)
    module, arguments = sys.argv[1:]
    print(json.dumps(import_module(f"benchmarks.wide.{module}").main(*json.loads(arguments))))
