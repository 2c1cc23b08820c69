# Near: a source row that changes no column makes no version.
dimension: dbo.DimSecurity
source: {table: stg.DimSecurity, effective_at: EffectiveDate}
business_key: {Symbol: string(15)}
surrogate_key: {name: SK_SecurityID, type: int}
columns:
  Issue: {type: string(6), scd: 2, nullable: false}
  Status: {type: string(10), scd: 2, nullable: false}
  Name: {type: string(70), scd: 2, nullable: false}
  ExchangeID: {type: string(6), scd: 2, nullable: false}
  SharesOutstanding: {type: int, scd: 2, nullable: false}
  FirstTrade: {type: date, scd: 2, nullable: false}
  FirstTradeOnExchange: {type: date, scd: 2, nullable: false}
  Dividend: {type: "decimal(10,2)", scd: 2, nullable: false}
lookups:
  SK_CompanyID: {dimension: dbo.DimCompany, match: {CompanyID: CompanyID}, scd: 2, missing: fail}
history:
  valid_from: EffectiveDate
  valid_to: EndDate
  current_flag: IsCurrent
  end: exclusive
  last_seen: false
audit: {inserted_run: {name: BatchID, type: "decimal(5,0)"}}
