namespace Sparmate
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;

    /// <summary>A list whose indexes are longs, as all the core's whole numbers are.</summary>
    internal sealed class Items<T> : List<T>
    {
        public Items() { }
        public Items(IEnumerable<T> items) : base(items) { }
        public Items(T item, long count) : base(Enumerable.Repeat(item, (int)Math.Max(count, 0))) { }

        public long Length => Count;

        public T this[long index]
        {
            get { return base[(int)index]; }
            set { base[(int)index] = value; }
        }

        public Items<T> Joined(Items<T> others) => new Items<T>(this.Concat(others));
        public T Pop() => Pop(Count - 1);

        public T Pop(long index)
        {
            T item = this[index];
            RemoveAt((int)index);
            return item;
        }
    }

    /// <summary>What the core asks of C#.</summary>
    internal static partial class Core
    {
        internal static SparmateException fail(string message) => new SparmateException(message);
        internal static string quoted(string text) => Json.Write(text);
        internal static string hint(string name, Items<string> choices) => "choose from " + string.Join(", ", choices.Take(12));
        internal static long floor(double number) => (long)Math.Floor(number);
        internal static string lower(string text) => new string(text.Select(c => c >= 'A' && c <= 'Z' ? (char)(c + 32) : c).ToArray());

        internal static string json_kind(object value) =>
            value == null ? "null" : value is double ? "number" : value is string ? "text" : value is bool ? "flag"
            : value is Items<object> ? "list" : "object";

        internal static bool json_flag(object value) => (bool)value;
        internal static double json_number(object value) => (double)value;
        internal static string json_text(object value) => (string)value;
        internal static Items<object> json_items(object value) => (Items<object>)value;
        internal static object json_get(object value, string key) => Get((Dictionary<string, object>)value, key, null);

        internal static Items<string> json_keys(object value) =>
            new Items<string>(((Dictionary<string, object>)value).Keys.OrderBy(key => key, StringComparer.Ordinal));

        internal static object make_null() => null;
        internal static object make_flag(bool flag) => flag;
        internal static object make_number(double number) => number;
        internal static object make_text(string text) => text;
        internal static object make_list(Items<object> items) => items;

        internal static object make_object(Items<string> keys, Items<object> values) =>
            Enumerable.Range(0, keys.Count).ToDictionary(index => keys[index], index => values[index]);

        static string WholeText(long number) => number.ToString(CultureInfo.InvariantCulture);

        static T Get<T>(Dictionary<string, T> table, string key, T otherwise)
        {
            T found;
            return table.TryGetValue(key, out found) ? found : otherwise;
        }
    }
}
