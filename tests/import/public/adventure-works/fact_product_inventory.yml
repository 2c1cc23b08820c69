# Exact.
fact: dbo.FactProductInventory
source: {table: stg.FactProductInventory}
key: {ProductKey: lookup, DateKey: lookup}
columns:
  MovementDate: {type: date, nullable: false}
  UnitCost: {type: "decimal(19,4)", nullable: false}
  UnitsIn: {type: int, nullable: false}
  UnitsOut: {type: int, nullable: false}
  UnitsBalance: {type: int, nullable: false}
lookups:
  ProductKey: {dimension: dbo.DimProduct, match: {ProductAlternateKey: ProductAlternateKey}, at: MovementDate, missing: fail}
  DateKey: {dimension: dbo.DimDate, match: {FullDateAlternateKey: MovementDate}, missing: fail}
