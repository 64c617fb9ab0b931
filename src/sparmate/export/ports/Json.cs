namespace Sparmate
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using System.Text;

    /// <summary>A JSON value whose faults name its key. Numbers ignore the player's culture.</summary>
    internal sealed class Json
    {
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
        readonly object value;  // null, bool, long, double, string, or a list or dictionary of Json
        readonly string place;

        Json(object value, string place)
        {
            this.value = value;
            this.place = place;
        }

        public static Json Read(string text, string place) => new Reader(text ?? "", place).Document();

        public static Json ReadStamped(string text, string kind, string place)
        {
            var data = Read(text, place);
            data.Expect(data.Has("format") && Equals(data["format"].value, "sparmate-" + kind), "a Sparmate " + kind);
            data["version"].Expect(Equals(data["version"].value, 1L), "1, the only format that this run-time reads");
            return data;
        }

        public Json this[string key]
        {
            get
            {
                if (!Has(key)) throw new SparmateException(place + ": " + Write(key) + " is missing");
                return Members()[key];
            }
        }

        public bool IsNull => value == null;
        public bool Has(string key) => Members().ContainsKey(key);
        public string Text() => As<string>("text");
        public bool Flag() => As<bool>("true or false");
        public List<double> Numbers() => List(item => item.Number());
        public List<T> List<T>(Converter<Json, T> read) => As<List<Json>>("a list").ConvertAll(read);
        public Dictionary<string, T> Table<T>(Func<Json, T> read) => Members().ToDictionary(m => m.Key, m => read(m.Value));
        public void OnlyKeys(params string[] keys) => Expect(Members().Keys.All(keys.Contains), "free of unknown keys");

        public double Number(double low = -Scores.Most, double high = Scores.Most) =>
            InRange(place, value is long ? (long)value : As<double>("a number"), low, high);

        public long Whole(long low, long high)
        {
            long whole = As<long>("a whole number");
            InRange(place, whole, low, high);
            return whole;
        }

        public void Expect(bool holds, string wanted)
        {
            if (!holds) throw new SparmateException(place + ": should be " + wanted);
        }

        public static double InRange(string name, double number, double low, double high)
        {
            if (number >= low && number <= high) return number;
            throw new SparmateException(name + ": should be a number from " + Write(low) + " to " + Write(high));
        }

        public static string Write(bool flag) => flag ? "true" : "false";
        public static string Write(double number) => number.ToString("G17", Invariant);  // "R" can lose a bit
        public static string Write<T>(List<T> items, Func<T, string> write) => "[" + string.Join(",", items.Select(write)) + "]";

        public static string Write(string text)
        {
            var written = new StringBuilder("\"");
            foreach (char c in text)
            {
                if (c >= ' ' && c <= '~' && c != '"' && c != '\\') written.Append(c);
                else written.Append("\\u").Append(((int)c).ToString("x4", Invariant));
            }
            return written.Append('"').ToString();
        }

        Dictionary<string, Json> Members() => As<Dictionary<string, Json>>("an object");

        T As<T>(string wanted)
        {
            Expect(value is T, wanted);
            return (T)value;
        }

        sealed class Reader
        {
            const int Deepest = 16;
            const string Spaces = " \t\r\n", Digits = "0123456789", Escaped = "\"\\/bfnrt", Meant = "\"\\/\b\f\n\r\t";
            readonly string text, document;
            int at;

            public Reader(string text, string document)
            {
                this.text = text;
                this.document = document;
            }

            public Json Document()
            {
                Take("\uFEFF");
                var found = Value(document, 0);
                Skip(Spaces);
                Need(at == text.Length);
                return found;
            }

            Json Value(string place, int depth)
            {
                Need(depth < Deepest);
                if (Token("{")) return new Json(Members(depth), place);
                if (Token("[")) return new Json(Items(place, depth), place);
                if (Token("\"")) return new Json(Text(), place);
                return new Json(Take("null") ? null : Take("true") ? true : Take("false") ? false : Number(), place);
            }

            Dictionary<string, Json> Members(int depth)
            {
                var members = new Dictionary<string, Json>();
                if (Token("}")) return members;
                do
                {
                    Need(Token("\""));
                    string key = Text();
                    Need(!members.ContainsKey(key) && Token(":"));
                    members[key] = Value(document + ": " + key, depth + 1);
                } while (Token(","));
                Need(Token("}"));
                return members;
            }

            List<Json> Items(string place, int depth)
            {
                var items = new List<Json>();
                if (Token("]")) return items;
                do items.Add(Value(place, depth + 1)); while (Token(","));
                Need(Token("]"));
                return items;
            }

            string Text()
            {
                var found = new StringBuilder();
                while (!Take("\""))
                {
                    Need(at < text.Length && text[at] >= ' ');
                    found.Append(Take("\\") ? Escape() : text[at++]);
                }
                return found.ToString();
            }

            char Escape()
            {
                if (!Take("u"))
                {
                    Need(at < text.Length && Escaped.IndexOf(text[at]) >= 0);
                    return Meant[Escaped.IndexOf(text[at++])];
                }
                int code = 0;
                Need(at + 4 <= text.Length && int.TryParse(text.Substring(at, 4), NumberStyles.AllowHexSpecifier, Invariant, out code));
                at += 4;
                return (char)code;
            }

            object Number()
            {
                int start = at;
                Take("-");
                Need(Take("0") || Skip(Digits));
                if (Take(".")) Need(Skip(Digits));
                if (Take("e") || Take("E")) Need(Skip("+-" + Digits));
                string spelt = text.Substring(start, at - start);
                long whole;
                double number;
                if (long.TryParse(spelt, NumberStyles.AllowLeadingSign, Invariant, out whole)) return whole;
                Need(double.TryParse(spelt, NumberStyles.Float, Invariant, out number));
                return number;
            }

            bool Token(string word)
            {
                Skip(Spaces);
                return Take(word);
            }

            bool Take(string word)
            {
                bool found = string.CompareOrdinal(text, at, word, 0, word.Length) == 0;
                if (found) at += word.Length;
                return found;
            }

            bool Skip(string characters)
            {
                int start = at;
                while (at < text.Length && characters.IndexOf(text[at]) >= 0) at++;
                return at > start;
            }

            void Need(bool holds)
            {
                if (holds) return;
                throw new SparmateException(document + (at >= text.Length ? ": the text seems cut off" : ": bad JSON at " + (at + 1)));
            }
        }
    }
}
