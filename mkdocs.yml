site_name: compat
site_description: Write against it once, and run on every JAX from 0.4.13 to the newest.
site_dir: build/site
strict: true
validation:
  anchors: warn
  omitted_files: warn
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: google
            docstring_options: {warn_unknown_params: true}
            heading_level: 3
            merge_init_into_class: true
            separate_signature: true
            show_root_heading: true
            show_source: false
nav:
  - Tour: index.md
  - Ops:
      - ops.md
      - rules.md
      - recipes.md
      - devices.md
      - gpu.md
      - caching.md
  - State, sharding and derivatives:
      - state.md
      - sharding.md
      - derivatives.md
  - JAX's names:
      - mirror.md
      - mirror-api.md
      - mirror-internals.md
      - libraries.md
      - adoption.md
  - Old code:
      - migrating.md
      - brainpy.md
      - legacy.md
      - results.md
      - revival.md
  - Reference:
      - reference.md
      - cli.md
      - names.md
      - support.md
      - performance.md
      - hazards.md
  - Contributing:
      - development.md
      - internals.md
