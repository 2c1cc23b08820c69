# Near: a source row that changes no column makes no version.
dimension: Dimension.Payment Method
source: {table: Integration.PaymentMethod_Staging, effective_at: Valid From, effective_until: Valid To}
business_key: {WWI Payment Method ID: int}
surrogate_key: {name: Payment Method Key, type: int, strategy: sequence}
columns:
  Payment Method: {type: string(50), scd: 2, nullable: false}
history:
  valid_from: Valid From
  valid_to: Valid To
  current_flag: false
  last_seen: false
  grain: timestamp
  open_end: "9999-12-31 23:59:59.9999999"
unknown_member: {key: 0, values: {WWI Payment Method ID: 0, Payment Method: Unknown}}
audit: {inserted_run: {name: Lineage Key, type: int}}
