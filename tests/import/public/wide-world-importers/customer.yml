# Near: a source row that changes no column makes no version.
dimension: Dimension.Customer
source: {table: Integration.Customer_Staging, effective_at: Valid From, effective_until: Valid To}
business_key: {WWI Customer ID: int}
surrogate_key: {name: Customer Key, type: int, strategy: sequence}
columns:
  Customer: {type: string(100), scd: 2, nullable: false}
  Bill To Customer: {type: string(100), scd: 2, nullable: false}
  Category: {type: string(50), scd: 2, nullable: false}
  Buying Group: {type: string(50), scd: 2, nullable: false}
  Primary Contact: {type: string(50), scd: 2, nullable: false}
  Postal Code: {type: string(10), scd: 2, nullable: false}
history:
  valid_from: Valid From
  valid_to: Valid To
  current_flag: false
  last_seen: false
  grain: timestamp
  open_end: "9999-12-31 23:59:59.9999999"
unknown_member:
  key: 0
  values: {WWI Customer ID: 0, Customer: Unknown, Bill To Customer: N/A, Category: N/A, Buying Group: N/A, Primary Contact: N/A, Postal Code: N/A}
audit: {inserted_run: {name: Lineage Key, type: int}}
