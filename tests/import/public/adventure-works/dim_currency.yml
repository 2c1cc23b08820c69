# Exact.
dimension: dbo.DimCurrency
source: {table: stg.DimCurrency}
business_key: {CurrencyAlternateKey: string(3)}
surrogate_key: {name: CurrencyKey, type: int}
columns:
  CurrencyName: {type: string(50), scd: 1, nullable: false}
