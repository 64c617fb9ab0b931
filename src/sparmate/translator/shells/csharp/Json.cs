namespace Sparmate
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using System.Text;

    /// <summary>
    /// JSON text. A value is null, a bool, a double, a string, an Items or a Dictionary. Numbers ignore the player's culture.
    /// </summary>
    internal static class Json
    {
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        public static object Read(string text, string place) => new Reader(text ?? "", place).Document();

        public static string Write(object value)
        {
            switch (Core.json_kind(value))
            {
                case "null": return "null";
                case "flag": return (bool)value ? "true" : "false";
                case "number": return WriteNumber((double)value);
                case "text": return WriteText((string)value);
                case "list": return "[" + string.Join(",", Core.json_items(value).Select(Write)) + "]";
                default:
                    var members = Core.json_keys(value).Select(key => Write(key) + ":" + Write(Core.json_get(value, key)));
                    return "{" + string.Join(",", members) + "}";
            }
        }

        static string WriteNumber(double number)  // the format "R" can lose a bit
        {
            string brief = number.ToString("G15", Invariant);
            return double.Parse(brief, Invariant) == number ? brief : number.ToString("G17", Invariant);
        }

        static string WriteText(string text)
        {
            var written = new StringBuilder("\"");
            foreach (char c in text)
            {
                if (c >= ' ' && c <= '~' && c != '"' && c != '\\') written.Append(c);
                else written.Append("\\u").Append(((int)c).ToString("x4", Invariant));
            }
            return written.Append('"').ToString();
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

            public object Document()
            {
                Take("\uFEFF");
                var found = Value(0);
                Skip(Spaces);
                Need(at == text.Length);
                return found;
            }

            object Value(int depth)
            {
                Need(depth < Deepest);
                if (Token("{")) return Members(depth);
                if (Token("[")) return List(depth);
                if (Token("\"")) return Text();
                return Take("null") ? null : Take("true") ? true : Take("false") ? false : Number();
            }

            Dictionary<string, object> Members(int depth)
            {
                var members = new Dictionary<string, object>();
                if (Token("}")) return members;
                do
                {
                    Need(Token("\""));
                    string key = Text();
                    Need(!members.ContainsKey(key) && Token(":"));
                    members[key] = Value(depth + 1);
                } while (Token(","));
                Need(Token("}"));
                return members;
            }

            Items<object> List(int depth)
            {
                var items = new Items<object>();
                if (Token("]")) return items;
                do items.Add(Value(depth + 1)); while (Token(","));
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
                double number;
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
