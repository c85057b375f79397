// Times as people write and read them, in this machine's zone.

const TIME_OF_DAY = /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?$/;
const DATED = /^(\d{4}-\d\d-\d\d)[T ]((?:[01]\d|2[0-3]):\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?$/;
const MINUTE = 60_000;

/** A time of day alone is the next such after `from`, or with -1 the last before it. */
export function parseTime(text: string, from: number, direction: 1 | -1): number | undefined {
  const [, hours, minutes, seconds = 0] = TIME_OF_DAY.exec(text) ?? [];
  if (hours !== undefined) {
    const on = (days: number): number => {
      const date = new Date(from);
      date.setDate(date.getDate() + days);
      return date.setHours(Number(hours), Number(minutes), Number(seconds), 0);
    };
    return (on(0) - from) * direction > 0 ? on(0) : on(direction);
  }
  const [, day, time, zone = ""] = DATED.exec(text) ?? [];
  // Date.parse takes 30 February for a day in March.
  if (day === undefined || !new Date(`${day}T00:00Z`).toJSON()?.startsWith(day)) return undefined;
  return Date.parse(`${day}T${time}${zone}`) || undefined;
}

/** Such as 2027-01-15T22:00:00+01:00. */
export function localTime(time: number): string {
  const ahead = -new Date(time).getTimezoneOffset();
  const clock = (milliseconds: number): string => new Date(milliseconds).toISOString();
  return `${clock(time + ahead * MINUTE).slice(0, 19)}${ahead < 0 ? "-" : "+"}${clock(Math.abs(ahead) * MINUTE).slice(11, 16)}`;
}

/** Such as "2027-01-15 22:00:00 +01:00". */
export function spokenTime(time: number): string {
  return localTime(time)
    .replace("T", " ")
    .replace(/[+-][\d:]+$/, " $&");
}

export function zoneName(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** Such as "40 s", "12 min" or "2 h 5 min". */
export function spokenDuration(seconds: number): string {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
