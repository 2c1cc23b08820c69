# Short: a cancellation must find its stored row, under any version of the customer and the security.
fact: dbo.FactWatches
source: {table: stg.FactWatches}
load: append
lookups:
  SK_CustomerID: {dimension: dbo.DimCustomer, match: {CustomerID: CustomerID}, at: DatePlaced, missing: fail}
  SK_SecurityID: {dimension: dbo.DimSecurity, match: {Symbol: Symbol}, at: DatePlaced, missing: fail}
  SK_DateID_DatePlaced: {dimension: dbo.DimDate, match: {DateValue: DatePlaced}, missing: fail}
  SK_DateID_DateRemoved: {dimension: dbo.DimDate, match: {DateValue: DateRemoved}, missing: fail, when_null: keep}
audit: {inserted_run: {name: BatchID, type: "decimal(5,0)"}}
