# Near: a source row that changes no column makes no version.
dimension: Dimension.Stock Item
source: {table: Integration.StockItem_Staging, effective_at: Valid From, effective_until: Valid To}
business_key: {WWI Stock Item ID: int}
surrogate_key: {name: Stock Item Key, type: int, strategy: sequence}
columns:
  Stock Item: {type: string(100), scd: 2, nullable: false}
  Color: {type: string(20), scd: 2, nullable: false}
  Selling Package: {type: string(50), scd: 2, nullable: false}
  Buying Package: {type: string(50), scd: 2, nullable: false}
  Brand: {type: string(50), scd: 2, nullable: false}
  Size: {type: string(20), scd: 2, nullable: false}
  Lead Time Days: {type: int, scd: 2, nullable: false}
  Quantity Per Outer: {type: int, scd: 2, nullable: false}
  Is Chiller Stock: {type: boolean, scd: 2, nullable: false}
  Barcode: {type: string(50), scd: 2}
  Tax Rate: {type: "decimal(18,3)", scd: 2, nullable: false}
  Unit Price: {type: "decimal(18,2)", scd: 2, nullable: false}
  Recommended Retail Price: {type: "decimal(18,2)", scd: 2}
  Typical Weight Per Unit: {type: "decimal(18,3)", scd: 2, nullable: false}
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
  values: {WWI Stock Item ID: 0, Stock Item: Unknown, Color: N/A, Selling Package: N/A, Buying Package: N/A, Brand: N/A, Size: N/A, Lead Time Days: 0, Quantity Per Outer: 0, Is Chiller Stock: false, Barcode: N/A, Tax Rate: 0, Unit Price: 0, Recommended Retail Price: 0, Typical Weight Per Unit: 0}
audit: {inserted_run: {name: Lineage Key, type: int}}
