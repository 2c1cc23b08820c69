# Exact.
dimension: dbo.DimTime
source: {table: stg.DimTime}
business_key: {TimeValue: string(8)}
surrogate_key: {name: SK_TimeID, type: int, strategy: given, from: SK_TimeID}
columns:
  HourID: {type: "decimal(2,0)", scd: 1, nullable: false}
  HourDesc: {type: string(20), scd: 1, nullable: false}
  MinuteID: {type: "decimal(2,0)", scd: 1, nullable: false}
  MinuteDesc: {type: string(20), scd: 1, nullable: false}
  SecondID: {type: "decimal(2,0)", scd: 1, nullable: false}
  SecondDesc: {type: string(20), scd: 1, nullable: false}
  MarketHoursFlag: {type: boolean, scd: 1}
  OfficeHoursFlag: {type: boolean, scd: 1}
