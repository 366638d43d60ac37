// Fills a map by its public fields' names, as JsonUtility does, and answers the questions on stdin.
using System;
using System.Globalization;
using System.IO;
using HexTerrain;

static class CheckMap
{
    // A value is one line. An object or an array is a line with its length, and then its parts.
    static object Read(Type type, TextReader lines)
    {
        string line = lines.ReadLine();
        if (line[0] == '=') return type == null ? null : Convert.ChangeType(line.Substring(1), type, CultureInfo.InvariantCulture);
        int count = int.Parse(line.Substring(1));
        object made = type == null ? null : line[0] == '[' ? Array.CreateInstance(type.GetElementType(), count) : Activator.CreateInstance(type);
        for (int each = 0; each < count; each++)
        {
            var field = line[0] == '{' ? (type ?? typeof(object)).GetField(lines.ReadLine()) : null;
            object value = Read(line[0] == '{' ? field?.FieldType : type?.GetElementType(), lines);
            if (made is Array array) array.SetValue(value, each);
            else field?.SetValue(made, value);
        }
        return made;
    }

    static bool Changed(HexMap map, string[] words)
    {
        if (!words[0].StartsWith("set_")) return false;
        int cell = int.Parse(words[1]);
        if (words[0] == "set_type") map.SetType(cell, words[2]);
        if (words[0] == "set_road") map.SetRoad(cell, int.Parse(words[2]), bool.Parse(words[3]));
        if (words[0] == "set_edge") map.SetEdge(cell, int.Parse(words[2]), words[3]);
        if (words[0] == "set_layer" && words[2] == "blocked") map.SetLayer(cell, words[2], bool.Parse(words[3]));
        return true;
    }

    static void Main()
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        var map = (HexMap)Read(typeof(HexMap), Console.In);
        for (string line; (line = Console.ReadLine()) != null;)
        {
            string[] words = line.Split(' ');
            if (Changed(map, words)) continue;
            int from = int.Parse(words[0]), to = int.Parse(words[1]);
            var path = map.FindPath(from, to, words[2]);
            var place = map.PositionOf(from);
            Console.WriteLine(string.Join(" ", path.Count > 0 ? map.PathCost(path, words[2]) : -1, map.Reach(from, 4.27, words[2]).Count,
                map.CellAt(place.x + 0.3, place.z - 0.2), map.CellOfOffset(map.cells.col[to], map.cells.row[to]), map.Range(from, 2).Count));
        }
    }
}
