# The dispatched macros of a dbt project. Each is one key of the adapters' dialect files, so dbt and plain SQL agree.
# `takes` are its parameters. `holes` are the Jinja that fills {0}, {1} and so on, if not the parameters in order.
type_decimal: {key: types/decimal, takes: [precision, scale]}
type_double: {key: types/double}
type_string: {key: types/string}
type_timestamp: {key: types/timestamp}
type_timestamptz: {key: types/timestamptz}
type_uuid: {key: types/uuid}
type_binary: {key: types/binary}
"true": {key: spellings/booleans/0}
"false": {key: spellings/booleans/1}
now: {key: spellings/now}
concat_operator: {key: spellings/concatenate}
add_days: {key: spellings/add_days_to_date, takes: &shift [value, amount], holes: &signed [value, amount, "'-' if amount < 0 else '+'", amount | abs]}
add_days_to_timestamp: {key: spellings/add_days_to_timestamp, takes: *shift, holes: *signed}
add_microseconds: {key: spellings/add_microseconds, takes: *shift, holes: *signed}
in_zone: {key: spellings/in_zone, takes: [value, zone]}
text: {key: spellings/text, takes: [value]}
as_text: {key: spellings/as_text, takes: [value]}
as_hex: {key: spellings/binary_as_text, takes: [value]}
length: {key: spellings/length, takes: [value]}
string: {key: spellings/staged_string, takes: [value], holes: [value, dimgen_type_string()]}
string_key: {key: spellings/staged_string_key, takes: [value], holes: [value, dimgen_type_string()]}
uuid: {key: spellings/staged_uuid, takes: [value]}
timestamptz: {key: spellings/staged_timestamptz, takes: [value]}
integer: {key: reading/integer, takes: [value, type]}
decimal: {key: reading/decimal, takes: [value, precision, scale], holes: [value, "dimgen_type_decimal(precision, scale)", precision, scale]}
has_more_decimals: {key: reading/has_more_decimals, takes: [value, scale, unit, room]}
is_blank: {key: reading/is_blank, takes: [value]}
read_text: {key: reading/text, takes: [value], holes: [value, dimgen_type_string()]}
trimmed_text: {key: reading/trimmed_text, takes: [value], holes: [value, dimgen_type_string()]}
says: {key: reading/says, takes: [value, words, number]}
has_offset: {key: reading/has_offset, takes: [value]}
fold: {key: spellings/lower_case, takes: [value], holes: [value, "'\"und-x-icu\"'"]}
exact_string: {key: spellings/exact_string, takes: [value]}
exact_binary: {key: spellings/exact_binary, takes: [value]}
exact_native: {key: spellings/exact_native, takes: [value]}
differs: {key: spellings/differs, takes: [left, right], holes: [left, right, left, right]}
strings_differ: {key: spellings/strings_differ, takes: [left, right]}
same_or_null: {key: spellings/same_or_null, takes: [left, right]}
same_string_or_null: {key: spellings/same_string_or_null, takes: [left, right]}
sorted_string: {key: spellings/sorted_string, takes: [value]}
sorted_uuid: {key: spellings/sorted_uuid, takes: [value]}
sha256: {key: hashing/sha256, takes: [value]}
encode_boolean: {key: hashing/boolean, takes: [value]}
encode_integer: {key: hashing/integer, takes: [value]}
encode_decimal: {key: hashing/decimal, takes: [value, scale]}
encode_double: {key: hashing/double, takes: [value]}
double_quotes: {key: hashing/string, takes: [value]}
encode_date: {key: hashing/date, takes: [value]}
encode_timestamp: {key: hashing/timestamp, takes: [value]}
encode_timestamptz: {key: hashing/timestamptz, takes: [value]}
encode_uuid: {key: hashing/uuid, takes: [value]}
