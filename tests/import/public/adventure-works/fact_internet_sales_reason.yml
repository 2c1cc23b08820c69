# Exact.
fact: dbo.FactInternetSalesReason
source: {table: stg.FactInternetSalesReason}
key: {SalesOrderNumber: string(20), SalesOrderLineNumber: smallint, SalesReasonKey: lookup}
lookups:
  SalesReasonKey: {dimension: dbo.DimSalesReason, match: {SalesReasonAlternateKey: SalesReasonAlternateKey}, missing: fail}
