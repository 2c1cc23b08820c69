# Spark 3.5 and 4.x, with Delta or Iceberg. src/dialect/data.rs explains each key.
names:
  quotes: ["`", "`"]
  longest: 128
  counted_in_bytes: false
  forbidden: ["${"]
  collation: null
  variables: []
  stage: "{1}__{0}"
  reserved: >-
    all and anti any as authorization both call case cast check collate collation column constraint create cross
    current_date current_path current_time current_timestamp current_user distinct else end escape except execute false
    fetch filter for foreign from full grant group having in inner intersect interval into is join lateral leading left
    minus natural not null offset on only or order outer overlaps primary recursive references right select semi
    session_user some sql table then time to trailing true union unique unknown user using when where with within
    default
    cube exists rollup struct trim

types:
  boolean: BOOLEAN
  smallint: SMALLINT
  int: INT
  bigint: BIGINT
  decimal: "DECIMAL({0}, {1})"
  double: DOUBLE
  string: STRING
  # Iceberg would forget a length, so the guards check it instead.
  sized_string: STRING
  units_per_character: 1
  longest_sized_string: 0
  string_key: "{0}"
  date: DATE
  timestamp: TIMESTAMP_NTZ
  finest_timestamp: null
  timestamptz: TIMESTAMP
  uuid: STRING
  binary: BINARY

spellings:
  text: "'{0}'"
  text_escapes: [['\', '\\'], ["'", '\'''], ["${", '$\u007B'], ["\n", '\n'], ["\r", '\r']]
  booleans: ["true", "false"]
  is_true: "{0}"
  is_false: "NOT {0}"
  date: "DATE '{0}'"
  timestamp: "TIMESTAMP_NTZ '{0}'"
  add_days_to_date: "date_add({0}, {1})"
  add_days_to_timestamp: "{0} {2} INTERVAL {3} DAY"
  add_microseconds: "{0} {2} INTERVAL {3} MICROSECOND"
  now: current_timestamp()
  # A cast would go by the session's clock, on which an hour is repeated.
  in_zone: "convert_timezone('UTC', {1}, TIMESTAMP_NTZ '1970-01-01' + unix_micros({0}) * INTERVAL '0.000001' SECOND)"
  clock: "convert_timezone({0}, localtimestamp())"
  utc_clock: null
  # Spark 3.5 has no variables, but it puts a setting's text in the place of ${name}.
  change_date: &change_date "${load_date}"
  change_time: *change_date
  date_variable: null
  started_at: null
  run_id: "NULLIF('${run_id}', '')"
  # In a raw string an apostrophe and a backslash are themselves.
  argument: 'NULLIF(r"${{0}}", '''')'
  binary_argument: 'unhex(NULLIF(r"${{0}}", ''''))'
  redaction: {text: "*********(redacted)", words: [secret, password, token, accesskey, url]}
  concatenate: " || "
  as_text: "CAST({0} AS STRING)"
  binary_as_text: "lower(hex({0}))"
  number_as_text: null
  binary: "unhex('{0}')"
  length: "length({0})"
  staged_string: "CAST({0} AS STRING)"
  staged_string_key: "rtrim(CAST({0} AS STRING))"
  staged_uuid: "lower(CAST({0} AS STRING))"
  staged_timestamptz: "CAST({0} AS TIMESTAMP)"
  matched_string_key: "{0}"
  lower_case: "LOWER({0})"
  exact_string: "{0}"
  exact_binary: "{0}"
  exact_native: "IF({0} IS NULL, NULL, to_json(array({0})))"
  differs: "{2} IS DISTINCT FROM {3}"
  strings_differ: "{0} IS DISTINCT FROM {1}"
  same_or_null: &same_or_null "{0} <=> {1}"
  same_string_or_null: *same_or_null
  sorted_string: "{0}"
  sorted_uuid: "{0}"
  # Delta answers a bare MAX from its statistics, and reads no history.
  highest_key: ["GREATEST((SELECT MAX({0}) FROM ", "), 0)"]
  count_if: "count_if({0})"
  union: UNION
  except: EXCEPT
  no_table: ""
  fence: ""
  into: ""

reading:
  integer: "CAST(CAST({0} AS DECIMAL(19)) AS {1})"
  # Up to 18 digits a decimal is one machine word.
  short_integer: "CAST(CAST({0} AS DECIMAL(10)) AS {1})"
  decimal: "CAST({0} AS {1})"
  # The first test is settled before any row is read.
  has_more_decimals: "typeof({0}) NOT LIKE '%int' AND try_cast({0} AS DECIMAL(38, {3})) % {2} <> 0"
  is_blank: "trim(CAST({0} AS STRING)) = ''"
  text: "CAST({0} AS STRING)"
  trimmed_text: "rtrim(CAST({0} AS STRING))"
  bytes: null
  says: "lower(trim(CAST({0} AS STRING))) IN ({1}) OR try_cast({0} AS DOUBLE) = {2}"
  has_offset: "typeof({0}) = 'timestamp' OR CAST({0} AS STRING) RLIKE ':.*[^0-9:. ]'"
  in_utc: "CAST(CAST({0} AS TIMESTAMP) AS TIMESTAMP_NTZ)"
  from_zone: "CAST(CAST(CAST({0} AS TIMESTAMP_NTZ) AS STRING) || ' ' || {1} AS TIMESTAMP)"
  is_readable:
    integer: "try_cast(try_cast({0} AS DECIMAL(19)) AS {1}) IS NOT NULL"
    decimal: &is_readable "try_cast({0} AS {1}) IS NOT NULL"
    double: *is_readable
    boolean: *is_readable
    moment: *is_readable
    uuid: null

hashing:
  sha256: &sha256 "sha2({0}, 256)"
  sha256_of_utf8: *sha256
  boolean: "CAST(CAST({0} AS INT) AS STRING)"
  integer: "CAST({0} AS STRING)"
  # A cast gives 1E-7 outside ANSI mode. {1} is the scale.
  decimal: "replace(format_number({0}, {1}), ',', '')"
  # Spark has no function for a double's bits, so they are put together from its hexadecimal text, such as 0x1.8p3.
  double: >-
    CASE WHEN isnan({0}) THEN '7ff8000000000000' WHEN {0} = 0 THEN '0000000000000000'
    WHEN abs({0}) = double('Infinity') THEN IF({0} < 0, 'fff', '7ff') || '0000000000000'
    WHEN {0} IS NOT NULL THEN format_string('%03x', IF({0} < 0, 2048, 0) + 1022
    + CAST(regexp_extract(format_string('%a', {0}), '0x(.)') AS INT)
    + CAST(regexp_extract(format_string('%a', {0}), 'p(.+)') AS INT))
    || rpad(regexp_extract(format_string('%a', {0}), '[.](.+)p'), 13, '0') END
  string: "replace({0}, '\"', '\"\"')"
  date: "CAST({0} AS STRING)"
  # date_format would go through the session's zone, where some times do not exist.
  timestamp: "left(CAST({0} AS STRING), 19) || '.' || rpad(substring(CAST({0} AS STRING), 21), 6, '0')"
  timestamptz: "CAST(unix_micros({0}) AS STRING)"
  uuid: "{0}"

limits:
  table_columns: null
  query_columns: null
  index_columns: null
  index_bytes: null
  primary_key_bytes: null

physical:
  keys: [partition_by, cluster_by, properties]
  partitions: values
  properties:
    - {name: delta.isolationLevel, value: Serializable}
    # Not every reader knows them, so a table that exists stays as it is.
    - {name: delta.enableDeletionVectors, value: "true", tables: new_dimensions}
    - {name: delta.columnMapping.mode, value: name, tables: with_odd_names}
  index_names_in_schema: false
  fixes_search_path: false
  code_page: null

capabilities:
  packaging: scripts
  staging: views
  writing: merge
  inlines_fixed_date: true
  sets_zone: true
  previews_with_variables: true
  catches_errors: false
  snapshots: false
  table_formats: true
  catalog_in_definitions: true
  overloads_procedures: false
  source_as_view: false
  casts_blank_text: false
  warns_of_nulls: false
  ordered_inserts: true
  distributed: true
  stages_inherit_identity: false
  sorted_changes: false
  lock_table: false
  stamp_table: true
  indexes: false
  unsized_index_keys: true
  expression_indexes: false
  alters_columns: false
  identity: on_request
  sequences: false
  windows_zones: false

importing:
  types: {decimal: &decimal "decimal(10,0)", numeric: *decimal}
  column_types: {timestamp: timestamptz}
  inexact: [float]
