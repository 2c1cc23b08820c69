defaults:
  physical:
    postgres: &rights {foreign_keys: true, index_lookups: true, run_as: owner, grants: {execute: etl, select: [analyst, auditor]}}
    tsql: {<<: *rights, varchar: true}
    fabric: {foreign_keys: true, grants: {execute: etl}}
