# Near: a source row that changes no column makes no version.
dimension: Dimension.Supplier
source: {table: Integration.Supplier_Staging, effective_at: Valid From, effective_until: Valid To}
business_key: {WWI Supplier ID: int}
surrogate_key: {name: Supplier Key, type: int, strategy: sequence}
columns:
  Supplier: {type: string(100), scd: 2, nullable: false}
  Category: {type: string(50), scd: 2, nullable: false}
  Primary Contact: {type: string(50), scd: 2, nullable: false}
  Supplier Reference: {type: string(20), scd: 2}
  Payment Days: {type: int, scd: 2, nullable: false}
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
  values: {WWI Supplier ID: 0, Supplier: Unknown, Category: N/A, Primary Contact: N/A, Supplier Reference: N/A, Payment Days: 0, Postal Code: N/A}
audit: {inserted_run: {name: Lineage Key, type: int}}
