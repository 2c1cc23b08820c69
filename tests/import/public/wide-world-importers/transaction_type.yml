# Near: a source row that changes no column makes no version.
dimension: Dimension.Transaction Type
source: {table: Integration.TransactionType_Staging, effective_at: Valid From, effective_until: Valid To}
business_key: {WWI Transaction Type ID: int}
surrogate_key: {name: Transaction Type Key, type: int, strategy: sequence}
columns:
  Transaction Type: {type: string(50), scd: 2, nullable: false}
history:
  valid_from: Valid From
  valid_to: Valid To
  current_flag: false
  last_seen: false
  grain: timestamp
  open_end: "9999-12-31 23:59:59.9999999"
unknown_member: {key: 0, values: {WWI Transaction Type ID: 0, Transaction Type: Unknown}}
audit: {inserted_run: {name: Lineage Key, type: int}}
