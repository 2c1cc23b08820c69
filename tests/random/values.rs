//! Values that are easy to confuse, keys, and times that touch.

use jiff::ToSpan;
use jiff::civil::{Date, DateTime, date, time};

/// Each type, with values that differ as little as they can, and its extremes.
pub const TYPES: &[(&str, &[&str])] = &[
    ("string(4)", &["a", "A", "a ", "", " ", "é", "e", "😀😀é中"]),
    ("string", &["a,b", "\"", "\",\"", "it's", "\\", "a\nb", "NULL", "", "a", "a "]),
    ("boolean", &["true", "false"]),
    ("smallint", &["0", "1", "-32768", "32767"]),
    ("int", &["0", "-1", "2147483647"]),
    ("bigint", &["0", "9007199254740992", "9007199254740993", "-9223372036854775808"]),
    ("decimal(12,2)", &["0.00", "0.01", "-0.50", "10.00", "9999999999.99"]),
    ("decimal(38,10)", &["0.0000000000", "0.0000000001", "-1234567890123456789012345678.0123456789"]),
    ("decimal(5,0)", &["0", "100", "-99999"]),
    ("double", &["0", "-0", "0.3", "0.30000000000000004", "-1.5", "1e300", "5e-324", "1024", "NaN", "-Infinity"]),
    ("date", &["1900-01-01", "1969-12-31", "2024-02-29", "9999-12-31"]),
    (
        "timestamp",
        &["2026-03-08 02:30:00", "2026-03-08 02:30:00.000001", "1969-12-31 23:59:59.5", "9999-12-31 23:59:59"],
    ),
    ("timestamptz", &["2026-11-01 08:30:00+00", "2026-11-01 09:30:00+00", "1969-12-31 23:59:59.999999+00"]),
    ("uuid", &["00000000-0000-0000-0000-000000000000", "f23e4567-e89b-12d3-a456-426614174000"]),
    ("binary", &["", "00", "0000", "ff", "2c22"]),
];

/// Types for `order_by`, each with rising values that a careless comparison would put in another order.
pub const ORDERS: &[(&str, [&str; 4])] = &[
    ("bigint", ["-1", "9", "10", "11"]),
    ("decimal(12,2)", ["9.25", "9.30", "9.49", "10.00"]),
    ("string", ["10", "9", "B", "a"]),
    ("binary", ["0001", "007f", "0080", "ff00"]),
];

pub const KEY_TYPES: &[&str] = &[
    "int",
    "int",
    "bigint",
    "string(8)",
    "string(8)",
    "string",
    "decimal(12,2)",
    "date",
    "timestamp",
    "uuid",
    "binary",
];

/// A different value for each number. With `case_counts`, neighbours differ only in letter case.
pub fn key_part(data_type: &str, number: usize, case_counts: bool) -> String {
    let signed = number as i64 - 3;
    match data_type {
        "int" | "bigint" => (signed * 2).to_string(),
        "decimal(12,2)" => format!("{:.2}", signed as f64 / 4.0),
        "date" => (date(1970, 1, 1) + signed.days()).to_string(),
        "timestamp" => format!("2026-03-08 02:30:00.{:06}", number + 1),
        "uuid" => format!("{:08x}-0000-4000-8000-00000000000a", (number as u32).wrapping_mul(0x9e37_79b9)),
        "binary" => format!("{:04x}", (number as u16).wrapping_mul(0x9e37)),
        _ => {
            let (letter, number) = if case_counts { (["k", "K"][number % 2], number / 2) } else { ("k", number) };
            format!("{}{letter}{}", ["", "_", "é", "Z", "😀", "ｚ", " "][number % 7], number / 7)
        }
    }
}

/// Times are numbered from a spec's first day, this many to a day.
pub const MOMENTS_A_DAY: usize = 4;

/// Three of each four are neighbouring microseconds. The fourth is one that clocks skip or repeat when they change.
pub fn moment(first_day: Date, number: usize) -> DateTime {
    let times = [time(0, 0, 0, 0), time(0, 0, 0, 1_000), time(2, 30, 0, 0), time(23, 59, 59, 999_999_000)];
    (first_day + ((number / MOMENTS_A_DAY) as i64).days()).to_datetime(times[number % MOMENTS_A_DAY])
}

pub fn timestamp_text(at: DateTime) -> String {
    at.strftime("%F %T%.f").to_string()
}
