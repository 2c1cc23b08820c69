# Near: a source row that changes no column makes no version.
dimension: dbo.DimCustomer
source: {table: stg.DimCustomer, effective_at: EffectiveDate}
business_key: {CustomerID: int}
surrogate_key: {name: SK_CustomerID, type: int}
columns:
  TaxID: {type: string(20), scd: 2, nullable: false}
  Status: {type: string(10), scd: 2, nullable: false}
  LastName: {type: string(30), scd: 2, nullable: false}
  FirstName: {type: string(30), scd: 2, nullable: false}
  MiddleInitial: {type: string(1), scd: 2}
  Gender: {type: string(1), scd: 2}
  Tier: {type: int, scd: 2}
  DOB: {type: date, scd: 2, nullable: false}
  AddressLine1: {type: string(80), scd: 2, nullable: false}
  AddressLine2: {type: string(80), scd: 2}
  PostalCode: {type: string(12), scd: 2, nullable: false}
  City: {type: string(25), scd: 2, nullable: false}
  StateProv: {type: string(20), scd: 2, nullable: false}
  Country: {type: string(24), scd: 2}
  Phone1: {type: string(30), scd: 2}
  Phone2: {type: string(30), scd: 2}
  Phone3: {type: string(30), scd: 2}
  Email1: {type: string(50), scd: 2}
  Email2: {type: string(50), scd: 2}
  NationalTaxRateDesc: {type: string(50), scd: 2}
  NationalTaxRate: {type: "decimal(6,5)", scd: 2}
  LocalTaxRateDesc: {type: string(50), scd: 2}
  LocalTaxRate: {type: "decimal(6,5)", scd: 2}
  AgencyID: {type: string(30), scd: 2}
  CreditRating: {type: int, scd: 2}
  NetWorth: {type: "decimal(10,0)", scd: 2}
  MarketingNameplate: {type: string(100), scd: 2}
history:
  valid_from: EffectiveDate
  valid_to: EndDate
  current_flag: IsCurrent
  end: exclusive
  last_seen: false
audit: {inserted_run: {name: BatchID, type: int}}
