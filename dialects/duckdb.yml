# DuckDB. src/dialect/data.rs explains each key.
names:
  quotes: ['"', '"']
  longest: 255
  counted_in_bytes: true
  forbidden: []
  collation: null
  variables: []
  stage: "dimgen_{0}"
  reserved: >-
    all analyse analyze and anti any array as asc asof asymmetric at authorization between bigint binary bit boolean
    both by case cast char character check coalesce collate collation column columns concurrently constraint create
    cross current_catalog current_date current_role current_schema current_time current_timestamp current_user dec
    decimal default deferrable desc describe distinct do else end except exists extract false fetch float for foreign
    freeze from full generated glob grant group grouping grouping_id having ilike in initially inner inout int integer
    intersect interval into is isnull join lambda lateral leading left like limit localtime localtimestamp map national
    natural nchar none not notnull null nullif numeric offset on only or order out outer overlaps overlay pivot
    pivot_longer pivot_wider placing position positional precision primary qualify real references returning right row
    select semi session_user setof show similar smallint some struct substring summarize symmetric table tablesample
    then time timestamp to trailing treat trim true try_cast tuple union unique unpack unpivot user using values varchar
    variadic verbose when where window with
    cluster cube distribute exclude explain minus rollup sort view

types:
  boolean: BOOLEAN
  smallint: SMALLINT
  int: INTEGER
  bigint: BIGINT
  decimal: "DECIMAL({0}, {1})"
  double: DOUBLE
  string: VARCHAR
  sized_string: "VARCHAR({0})"
  units_per_character: 1
  longest_sized_string: 10485760
  string_key: "{0}"
  date: DATE
  timestamp: TIMESTAMP
  finest_timestamp: null
  timestamptz: TIMESTAMPTZ
  uuid: UUID
  binary: BLOB

spellings:
  text: "'{0}'"
  text_escapes: [["'", "''"]]
  booleans: ["true", "false"]
  is_true: "{0}"
  is_false: "NOT {0}"
  date: "DATE '{0}'"
  timestamp: "TIMESTAMP '{0}'"
  add_days_to_date: "{0} {2} {3}"
  add_days_to_timestamp: "{0} {2} INTERVAL {3} DAY"
  add_microseconds: "{0} {2} INTERVAL {3} MICROSECOND"
  now: now()
  in_zone: "timezone({1}, {0})"
  clock: null
  utc_clock: null
  change_date: &change_date "getvariable('dimgen_load_date')"
  change_time: *change_date
  date_variable: null
  started_at: null
  run_id: "getvariable('dimgen_run_id')"
  argument: "getvariable('{0}')"
  binary_argument: "unhex(getvariable('{0}'))"
  concatenate: " || "
  as_text: "CAST({0} AS VARCHAR)"
  binary_as_text: "lower(hex({0}))"
  number_as_text: null
  binary: "unhex('{0}')"
  length: "length({0})"
  # A cast alone would keep the source's collation, such as NOCASE.
  staged_string: "CAST({0} AS VARCHAR) COLLATE C"
  staged_string_key: "rtrim(CAST({0} AS VARCHAR) COLLATE C, ' ')"
  staged_uuid: "CAST({0} AS UUID)"
  staged_timestamptz: "CAST({0} AS TIMESTAMPTZ)"
  matched_string_key: "{0}"
  lower_case: "LOWER({0})"
  exact_string: "{0}"
  exact_binary: "{0}"
  exact_native: "{0}"
  differs: "{2} IS DISTINCT FROM {3}"
  strings_differ: "{0} IS DISTINCT FROM {1}"
  same_or_null: &same_or_null "({0} IS NOT DISTINCT FROM {1})"
  same_string_or_null: *same_or_null
  sorted_string: "{0} COLLATE C"
  sorted_uuid: "{0}"
  highest_key: ["(SELECT COALESCE(MAX({0}), 0) FROM ", " AS numbered WHERE {0} > 0)"]
  count_if: "COUNT(*) FILTER (WHERE {0})"
  union: UNION
  except: EXCEPT
  no_table: ""
  fence: ""
  into: ""

reading:
  integer: "CAST({0} AS {1})"
  # By way of text a double rounds as it reads, as on the other engines.
  decimal: "CAST(CAST({0} AS VARCHAR) AS {1})"
  # The first test is settled before any row is read.
  has_more_decimals: "typeof({0}) NOT LIKE '%INT%' AND TRY_CAST(CAST({0} AS VARCHAR) AS DECIMAL(38, {3})) % {2} <> 0"
  is_blank: "false"
  text: "CAST({0} AS VARCHAR)"
  trimmed_text: "rtrim(CAST({0} AS VARCHAR), ' ')"
  bytes: null
  says: "lower(trim(CAST({0} AS VARCHAR))) IN ({1}) OR TRY_CAST({0} AS DOUBLE) = {2}"
  has_offset: "typeof({0}) NOT IN ('DATE', 'TIMESTAMP') AND regexp_matches(CAST({0} AS VARCHAR), ':.*[^0-9:. ]')"
  in_utc: "CAST(CAST({0} AS TIMESTAMPTZ) AS TIMESTAMP)"
  from_zone: "timezone({1}, CAST({0} AS TIMESTAMP))"
  is_readable:
    integer: &is_readable "TRY_CAST({0} AS {1}) IS NOT NULL"
    decimal: "TRY_CAST(CAST({0} AS VARCHAR) AS {1}) IS NOT NULL"
    double: *is_readable
    boolean: *is_readable
    moment: *is_readable
    uuid: *is_readable

hashing:
  sha256: &sha256 "sha256({0})"
  sha256_of_utf8: *sha256
  boolean: "CAST(CAST({0} AS INTEGER) AS VARCHAR)"
  integer: "CAST({0} AS VARCHAR)"
  # A type with no whole digits prints no leading zero.
  decimal: "regexp_replace(CAST({0} AS VARCHAR), '^(-?)[.]', '\\10.')"
  double: >-
    CASE WHEN isnan({0}) THEN '7ff8000000000000' WHEN {0} = 0 THEN '0000000000000000'
    ELSE lower(hex(CAST(CAST({0} AS BIT) AS BLOB))) END
  string: "replace({0}, '\"', '\"\"')"
  date: "strftime({0}, '%Y-%m-%d')"
  timestamp: "strftime({0}, '%Y-%m-%d %H:%M:%S.%f')"
  timestamptz: "CAST(epoch_us({0}) AS VARCHAR)"
  uuid: "CAST({0} AS VARCHAR)"

limits:
  table_columns: null
  query_columns: null
  index_columns: null
  index_bytes: null
  primary_key_bytes: null

physical:
  keys: []
  partitions: null
  index_names_in_schema: false
  fixes_search_path: false
  code_page: null

capabilities:
  packaging: scripts
  staging: tables
  writing: statements
  inlines_fixed_date: false
  sets_zone: true
  previews_with_variables: true
  catches_errors: false
  snapshots: false
  table_formats: false
  catalog_in_definitions: true
  overloads_procedures: false
  source_as_view: true
  casts_blank_text: false
  warns_of_nulls: false
  ordered_inserts: true
  stages_inherit_identity: false
  sorted_changes: false
  lock_table: true
  stamp_table: true
  indexes: false
  unsized_index_keys: true
  expression_indexes: false
  alters_columns: false
  identity: sequence
  sequences: true
  windows_zones: false

importing:
  types: {decimal: &decimal "decimal(18,3)", numeric: *decimal}
  inexact: [float]
