# Short: the highs and lows of 52 weeks are worked out from stored rows.
fact: dbo.FactMarketHistory
source: {table: stg.FactMarketHistory}
load: append
columns:
  PERatio: "decimal(10,2)"
  Yield: {type: "decimal(5,2)", nullable: false}
  FiftyTwoWeekHigh: {type: "decimal(8,2)", nullable: false}
  FiftyTwoWeekLow: {type: "decimal(8,2)", nullable: false}
  ClosePrice: {type: "decimal(8,2)", nullable: false}
  DayHigh: {type: "decimal(8,2)", nullable: false}
  DayLow: {type: "decimal(8,2)", nullable: false}
  Volume: {type: "decimal(12,0)", nullable: false}
lookups:
  SK_SecurityID: {dimension: dbo.DimSecurity, match: {Symbol: Symbol}, at: DateValue, missing: fail}
  SK_CompanyID: {dimension: dbo.DimCompany, match: {CompanyID: CompanyID}, at: DateValue, missing: fail}
  SK_DateID: {dimension: dbo.DimDate, match: {DateValue: DateValue}, missing: fail}
  SK_FiftyTwoWeekHighDate: {dimension: dbo.DimDate, match: {DateValue: FiftyTwoWeekHighDate}, missing: fail}
  SK_FiftyTwoWeekLowDate: {dimension: dbo.DimDate, match: {DateValue: FiftyTwoWeekLowDate}, missing: fail}
audit: {inserted_run: {name: BatchID, type: "decimal(5,0)"}}
