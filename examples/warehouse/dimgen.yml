dialects: [duckdb, postgres, tsql]
load_all: dw.load_all
defaults:
  surrogate_key: {type: int, strategy: max_plus_one}
  audit: {inserted_run: first_run, updated_run: last_run, updated_at: written_at}
  physical:
    postgres: {foreign_keys: true, index_lookups: true, run_as: owner}
    tsql: {foreign_keys: true, varchar: true, run_as: owner, grants: {execute: etl, select: analyst}}
