# Exact.
dimension: dbo.DimBroker
source: {table: stg.DimBroker}
business_key: {BrokerID: int}
surrogate_key: {name: SK_BrokerID, type: int}
columns:
  ManagerID: {type: int, scd: 2}
  FirstName: {type: string(50), scd: 2, nullable: false}
  LastName: {type: string(50), scd: 2, nullable: false}
  MiddleInitial: {type: string(1), scd: 2}
  Branch: {type: string(50), scd: 2}
  Office: {type: string(50), scd: 2}
  Phone: {type: string(14), scd: 2}
history: {valid_from: EffectiveDate, valid_to: EndDate, current_flag: IsCurrent, end: exclusive}
audit: {inserted_run: {name: BatchID, type: int}}
