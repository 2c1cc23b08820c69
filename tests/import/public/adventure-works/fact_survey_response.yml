# Exact.
fact: dbo.FactSurveyResponse
source: {table: stg.FactSurveyResponse}
load: replace_all
surrogate_key: {name: SurveyResponseKey, type: int}
columns:
  EnglishProductCategoryName: {type: string(50), nullable: false}
  EnglishProductSubcategoryName: {type: string(50), nullable: false}
  Date: timestamp
lookups:
  DateKey: {dimension: dbo.DimDate, match: {FullDateAlternateKey: Date}, missing: fail}
  CustomerKey: {dimension: dbo.DimCustomer, match: {CustomerAlternateKey: CustomerAlternateKey}, missing: fail}
  ProductCategoryKey: {dimension: dbo.DimProductCategory, match: {ProductCategoryAlternateKey: ProductCategoryAlternateKey}, missing: fail}
  ProductSubcategoryKey: {dimension: dbo.DimProductSubcategory, match: {ProductSubcategoryAlternateKey: ProductSubcategoryAlternateKey}, missing: fail}
