# Exact.
fact: dbo.FactAdditionalInternationalProductDescription
source: {table: stg.FactAdditionalInternationalProductDescription}
key: {ProductKey: lookup, CultureName: string(50)}
columns:
  ProductDescription: {type: string, nullable: false}
lookups:
  ProductKey: {dimension: dbo.DimProduct, match: {ProductAlternateKey: ProductAlternateKey}, missing: fail, at: ProductStartDate}
