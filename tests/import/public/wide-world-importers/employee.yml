# Near: a source row that changes no column makes no version.
dimension: Dimension.Employee
source: {table: Integration.Employee_Staging, effective_at: Valid From, effective_until: Valid To}
business_key: {WWI Employee ID: int}
surrogate_key: {name: Employee Key, type: int, strategy: sequence}
columns:
  Employee: {type: string(50), scd: 2, nullable: false}
  Preferred Name: {type: string(50), scd: 2, nullable: false}
  Is Salesperson: {type: boolean, scd: 2, nullable: false}
  Photo: {type: binary, scd: 2}
history:
  valid_from: Valid From
  valid_to: Valid To
  current_flag: false
  last_seen: false
  grain: timestamp
  open_end: "9999-12-31 23:59:59.9999999"
unknown_member:
  key: 0
  values: {WWI Employee ID: 0, Employee: Unknown, Preferred Name: N/A, Is Salesperson: false}
audit: {inserted_run: {name: Lineage Key, type: int}}
