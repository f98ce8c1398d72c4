# The Python reference. docs/python.md has the command that builds it.
site_name: oihan
docs_dir: pages
site_dir: ../../target/python-reference
# So that the pages can be opened as files.
use_directory_urls: false
strict: true

theme:
  name: readthedocs
  # It would be fetched from the web.
  highlightjs: false

nav:
  - oihan: index.md
  - oihan.search: search.md
  - oihan.games: games.md
  - oihan.arena: arena.md
  - oihan.backgammon: backgammon.md
  - oihan.baso: baso.md
  - oihan.errors: errors.md

plugins:
  - mkdocstrings:
      handlers:
        python:
          paths: [..]
          options:
            extensions: [docstrings.py]
            filters: ["!^_"]
            heading_level: 1
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
