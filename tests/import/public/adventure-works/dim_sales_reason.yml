# Exact.
dimension: dbo.DimSalesReason
source: {table: stg.DimSalesReason}
business_key: {SalesReasonAlternateKey: int}
surrogate_key: {name: SalesReasonKey, type: int}
columns:
  SalesReasonName: {type: string(50), scd: 1, nullable: false}
  SalesReasonReasonType: {type: string(50), scd: 1, nullable: false}
