# Exact.
fact: dbo.FactCurrencyRate
source: {table: stg.FactCurrencyRate}
key: {CurrencyKey: lookup, DateKey: lookup}
columns:
  AverageRate: {type: double, nullable: false}
  EndOfDayRate: {type: double, nullable: false}
  Date: timestamp
lookups:
  CurrencyKey: {dimension: dbo.DimCurrency, match: {CurrencyAlternateKey: CurrencyAlternateKey}, missing: fail}
  DateKey: {dimension: dbo.DimDate, match: {FullDateAlternateKey: Date}, missing: fail}
