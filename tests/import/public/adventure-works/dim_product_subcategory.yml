# Exact.
dimension: dbo.DimProductSubcategory
source: {table: stg.DimProductSubcategory}
business_key: {ProductSubcategoryAlternateKey: int}
surrogate_key: {name: ProductSubcategoryKey, type: int}
columns:
  EnglishProductSubcategoryName: {type: string(50), scd: 1, nullable: false}
  SpanishProductSubcategoryName: {type: string(50), scd: 1, nullable: false}
  FrenchProductSubcategoryName: {type: string(50), scd: 1, nullable: false}
lookups:
  ProductCategoryKey: {dimension: dbo.DimProductCategory, match: {ProductCategoryAlternateKey: ProductCategoryAlternateKey}, scd: 1, missing: fail, when_null: keep}
