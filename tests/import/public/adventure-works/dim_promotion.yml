# Exact.
dimension: dbo.DimPromotion
source: {table: stg.DimPromotion}
business_key: {PromotionAlternateKey: int}
surrogate_key: {name: PromotionKey, type: int}
columns:
  EnglishPromotionName: {type: string(255), scd: 1}
  SpanishPromotionName: {type: string(255), scd: 1}
  FrenchPromotionName: {type: string(255), scd: 1}
  DiscountPct: {type: double, scd: 1}
  EnglishPromotionType: {type: string(50), scd: 1}
  SpanishPromotionType: {type: string(50), scd: 1}
  FrenchPromotionType: {type: string(50), scd: 1}
  EnglishPromotionCategory: {type: string(50), scd: 1}
  SpanishPromotionCategory: {type: string(50), scd: 1}
  FrenchPromotionCategory: {type: string(50), scd: 1}
  StartDate: {type: timestamp, scd: 1, nullable: false}
  EndDate: {type: timestamp, scd: 1}
  MinQty: {type: int, scd: 1}
  MaxQty: {type: int, scd: 1}
