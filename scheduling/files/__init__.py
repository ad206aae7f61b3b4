"""A project's definitions as a YAML or JSON file: reading, applying and exporting."""
