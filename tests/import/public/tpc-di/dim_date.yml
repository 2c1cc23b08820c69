# Exact.
dimension: dbo.DimDate
source: {table: stg.DimDate}
business_key: {DateValue: date}
surrogate_key: {name: SK_DateID, type: int, strategy: given, from: SK_DateID}
columns:
  DateDesc: {type: string(20), scd: 1, nullable: false}
  CalendarYearID: {type: "decimal(4,0)", scd: 1, nullable: false}
  CalendarYearDesc: {type: string(20), scd: 1, nullable: false}
  CalendarQtrID: {type: "decimal(5,0)", scd: 1, nullable: false}
  CalendarQtrDesc: {type: string(20), scd: 1, nullable: false}
  CalendarMonthID: {type: "decimal(6,0)", scd: 1, nullable: false}
  CalendarMonthDesc: {type: string(20), scd: 1, nullable: false}
  CalendarWeekID: {type: "decimal(6,0)", scd: 1, nullable: false}
  CalendarWeekDesc: {type: string(20), scd: 1, nullable: false}
  DayOfWeekNum: {type: "decimal(1,0)", scd: 1, nullable: false}
  DayOfWeekDesc: {type: string(10), scd: 1, nullable: false}
  FiscalYearID: {type: "decimal(4,0)", scd: 1, nullable: false}
  FiscalYearDesc: {type: string(20), scd: 1, nullable: false}
  FiscalQtrID: {type: "decimal(5,0)", scd: 1, nullable: false}
  FiscalQtrDesc: {type: string(20), scd: 1, nullable: false}
  HolidayFlag: {type: boolean, scd: 1}
