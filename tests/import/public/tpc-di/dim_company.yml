# Near: a source row that changes no column makes no version.
dimension: dbo.DimCompany
source: {table: stg.DimCompany, effective_at: EffectiveDate}
business_key: {CompanyID: int}
surrogate_key: {name: SK_CompanyID, type: int}
columns:
  Status: {type: string(10), scd: 2, nullable: false}
  Name: {type: string(60), scd: 2, nullable: false}
  Industry: {type: string(50), scd: 2, nullable: false}
  SPrating: {type: string(4), scd: 2}
  isLowGrade: {type: boolean, scd: 2}
  CEO: {type: string(100), scd: 2, nullable: false}
  AddressLine1: {type: string(80), scd: 2}
  AddressLine2: {type: string(80), scd: 2}
  PostalCode: {type: string(12), scd: 2, nullable: false}
  City: {type: string(25), scd: 2, nullable: false}
  StateProv: {type: string(20), scd: 2, nullable: false}
  Country: {type: string(24), scd: 2}
  Description: {type: string(150), scd: 2, nullable: false}
  FoundingDate: {type: date, scd: 2}
history:
  valid_from: EffectiveDate
  valid_to: EndDate
  current_flag: IsCurrent
  end: exclusive
  last_seen: false
audit: {inserted_run: {name: BatchID, type: "decimal(5,0)"}}
