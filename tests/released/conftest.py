collect_ignore = ["format_2"]  # a migrated project's tests are run from a copy of it
