# Exact.
dimension: dbo.DimProductCategory
source: {table: stg.DimProductCategory}
business_key: {ProductCategoryAlternateKey: int}
surrogate_key: {name: ProductCategoryKey, type: int}
columns:
  EnglishProductCategoryName: {type: string(50), scd: 1, nullable: false}
  SpanishProductCategoryName: {type: string(50), scd: 1, nullable: false}
  FrenchProductCategoryName: {type: string(50), scd: 1, nullable: false}
