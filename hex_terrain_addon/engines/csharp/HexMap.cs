// SPDX-License-Identifier: MIT. Copyright (c) 2027 Hex Terrain contributors.
// Reads any map that was exported for Unity: var map = JsonUtility.FromJson<HexTerrain.HexMap>(text);
// A cell is its index in the arrays of `cells`, and -1 is no cell.
using System;
using System.Collections.Generic;

namespace HexTerrain
{
    [Serializable]
    public struct Cube
    {
        public int q, r;
        public int S => -q - r;
        public int Length => Math.Max(Math.Abs(S), Math.Max(Math.Abs(q), Math.Abs(r)));

        public Cube(int q, int r) { this.q = q; this.r = r; }

        public static Cube operator +(Cube a, Cube b) => new Cube(a.q + b.q, a.r + b.r);
        public static Cube operator -(Cube a, Cube b) => new Cube(a.q - b.q, a.r - b.r);

        public static Cube Nearest(double q, double r)
        {
            double s = -q - r, a = Math.Round(q), b = Math.Round(r), c = Math.Round(s);
            if (Math.Abs(a - q) > Math.Abs(b - r) && Math.Abs(a - q) > Math.Abs(c - s)) a = -b - c;
            else if (Math.Abs(b - r) > Math.Abs(c - s)) b = -a - c;
            return new Cube((int)a, (int)b);
        }
    }

    [Serializable] public class Layout { public string orientation, offset; public float cell_size; }
    [Serializable] public class TerrainType { public string name, color; public float cost, value; public bool passable, blocks_sight, water; }
    [Serializable] public class Marker { public string kind, name; public int q, r; }
    [Serializable] public class Settlement { public string name, color; public int q, r, radius; }
    [Serializable] public class Named { public string name; }
    [Serializable] public class Edges { public int[] q, r, side, kind; }
    [Serializable] public class Pieces { public int[] model, cell; public float[] x, y, z, turn, scale; }

    /// <summary>For a layer of your own, add a field of its name in another part of this class.</summary>
    [Serializable]
    public partial class Cells
    {
        public int[] q, r, col, row, terrain, river, road, blocked, resource;
        public float[] x, y, z, surface, value;
    }

    /// <summary>What each step costs a unit, by cell and side, and what that follows from. -1 is not possible.</summary>
    [Serializable] public class Steps { public string unit; public bool flies; public double road_cost, river_cost; public double[] entry; public float[] costs; }
    [Serializable] public class EdgeKind { public string name; public double cost; public bool blocks_sight; }
    [Serializable] public class Layer { public string name, kind; public string[] choices; public double[] values; }

    /// <summary>`links` is the neighbour by cell and side. The plane is x and z: cell (0, 0), and a step in q and in r.</summary>
    [Serializable]
    public class Play
    {
        public int[] links, edges, rivers, river_sides;
        public Cube period;
        public double[] plane;
        public float[] footing;
        public double climb_cost, highest_step, river_cost;
        public EdgeKind[] edge_kinds;
        public Layer[] layers;
        public Steps[] steps;
    }

    [Serializable]
    public class HexMap
    {
        public Layout layout;
        public TerrainType[] terrains;
        public Cells cells;
        public Marker[] markers;
        public Settlement[] settlements;
        public Named[] edge_kinds, resources;
        public Edges edges;
        public string[] models;
        public Pieces pieces;
        public Play play;

        [NonSerialized] Dictionary<long, int> index;

        public int Count => cells.q.Length;

        public bool IsCell(int cell) => cell >= 0 && cell < Count;

        public Cube CubeOf(int cell) => new Cube(cells.q[cell], cells.r[cell]);

        /// <summary>On a map that wraps, coordinates beyond the seam lead round the world.</summary>
        public int CellOf(Cube cube)
        {
            if (play.period.q == 0) return Stored(cube);
            int laps = (cube.q - cells.q[0] + (layout.orientation == "pointy" ? (cube.r - cells.r[0]) / 2 : 0)) / play.period.q;
            cube -= new Cube(laps * play.period.q, laps * play.period.r);
            return Math.Max(Stored(cube), Math.Max(Stored(cube + play.period), Stored(cube - play.period)));
        }

        public int CellOfOffset(int col, int row)
        {
            int even = layout.offset == "even" ? 1 : 0;
            return CellOf(layout.orientation == "pointy" ? new Cube(col - ((row + even) >> 1), row) : new Cube(col, row - ((col + even) >> 1)));
        }

        public int CellAt(double x, double z)
        {
            double[] p = play.plane;
            double east = x - p[0], north = z - p[1], area = p[2] * p[5] - p[3] * p[4];
            return CellOf(Cube.Nearest((east * p[5] - north * p[4]) / area, (north * p[2] - east * p[3]) / area));
        }

        /// <summary>On the surface if a mesh was exported with the map, or else on the ground.</summary>
        public (float x, float y, float z) PositionOf(int cell) =>
            (cells.x[cell], (cells.surface != null && cells.surface.Length > 0 ? cells.surface : cells.y)[cell], cells.z[cell]);

        public TerrainType TypeOf(int cell) => IsCell(cell) ? terrains[cells.terrain[cell]] : null;

        public void SetType(int cell, string name)
        {
            int number = NumberOf(terrains, each => each.name, name, "terrain type");
            if (!IsCell(cell)) return;
            cells.terrain[cell] = number;
            Reprice(cell);
        }

        /// <summary>A switch is 0 or 1, and a choice is its index. "blocked", "roads" and "resource" are layers too.</summary>
        public double LayerOf(int cell, string name) => IsCell(cell) ? LayerNamed(name).values[cell] : double.NaN;

        public string ChoiceOf(int cell, string name) => LayerOf(cell, name) >= 0 ? LayerNamed(name).choices[(int)LayerOf(cell, name)] : "";

        public void SetLayer(int cell, string name, bool value) => SetLayer(cell, name, value ? 1 : 0);

        /// <summary>"" removes a resource.</summary>
        public void SetLayer(int cell, string name, string choice) =>
            SetLayer(cell, name, name == "resource" && choice == "" ? -1 : NumberOf(LayerNamed(name).choices, each => each, choice, "choice"));

        public void SetLayer(int cell, string name, double value)
        {
            Layer layer = LayerNamed(name);
            if (name == "roads") throw new ArgumentException("Roads are changed by SetRoad.");
            if (layer.kind == "choice" && !(value >= (name == "resource" ? -1 : 0) && value < layer.choices.Length))
                throw new ArgumentException($"The layer '{name}' has no choice {value}.");
            if (!IsCell(cell)) return;
            layer.values[cell] = value;
            if (name == "blocked") Reprice(cell);
        }

        public void SetRoad(int from, int to, bool isBuilt)
        {
            if (!IsCell(from) || !IsCell(to)) return;
            int side = Array.IndexOf(play.links, to, 6 * from, 6) - 6 * from;
            if (side < 0) throw new ArgumentException($"A road joins neighbours, and cells {from} and {to} are not.");
            SetRoadBit(from, 1 << side, isBuilt);
            SetRoadBit(to, 1 << Back(side), isBuilt);
            Reprice(from);
        }

        /// <summary>The kind of edge on a side, or "".</summary>
        public string EdgeOf(int cell, int side) =>
            IsCell(cell) && Rules.edges[6 * cell + side] > 0 ? play.edge_kinds[play.edges[6 * cell + side] - 1].name : "";

        /// <summary>"" clears the side.</summary>
        public void SetEdge(int cell, int side, string kind)
        {
            int number = kind == "" ? 0 : NumberOf(Rules.edge_kinds, each => each.name, kind, "kind of edge") + 1;
            if (!IsCell(cell)) return;
            Rules.edges[6 * cell + side] = number;
            if (Neighbour(cell, side) >= 0) play.edges[6 * Neighbour(cell, side) + Back(side)] = number;
            Reprice(cell);
        }

        /// <summary>The cell that a river runs on to, or -1.</summary>
        public int RiverOf(int cell) => IsCell(cell) && Rules.rivers[cell] >= 0 ? Neighbour(cell, play.rivers[cell]) : -1;

        public int Neighbour(int cell, int side) => IsCell(cell) ? play.links[6 * cell + side] : -1;

        public List<int> Neighbours(int cell) => Range(cell, 1).FindAll(other => other != cell);

        public int Distance(int from, int to)
        {
            if (!IsCell(from) || !IsCell(to)) return -1;
            Cube apart = CubeOf(to) - CubeOf(from);
            return Math.Min(apart.Length, Math.Min((apart + play.period).Length, (apart - play.period).Length));
        }

        public List<int> Range(int cell, int radius)
        {
            var found = new SortedSet<int>();
            for (int q = -radius; q <= radius && IsCell(cell); q++)
                for (int r = Math.Max(-radius, -q - radius); r <= Math.Min(radius, radius - q); r++)
                    found.Add(CellOf(CubeOf(cell) + new Cube(q, r)));
            found.Remove(-1);
            return new List<int>(found);
        }

        /// <summary>The cheapest path with both its ends, or an empty list. With no unit, it is made on foot.</summary>
        public List<int> FindPath(int from, int to, string unit = "")
        {
            var cameFrom = new Dictionary<int, int> { [from] = -1 };
            var path = new List<int>();
            if (IsCell(to) && Search(from, to, double.MaxValue, unit, cameFrom).ContainsKey(to))
                for (int cell = to; cell >= 0; cell = cameFrom[cell]) path.Add(cell);
            path.Reverse();
            return path;
        }

        public double PathCost(IList<int> path, string unit = "")
        {
            float[] costs = CostsOf(unit);
            double total = path.Count > 0 && IsCell(path[0]) ? 0 : double.PositiveInfinity;
            for (int place = 1; place < path.Count && total < double.PositiveInfinity; place++)
            {
                double least = double.PositiveInfinity;
                for (int step = 6 * path[place - 1]; step < 6 * path[place - 1] + 6; step++)
                    if (play.links[step] == path[place] && costs[step] >= 0) least = Math.Min(least, costs[step]);
                total += least;
            }
            return total;
        }

        /// <summary>The cost of getting to each cell within the budget.</summary>
        public Dictionary<int, double> Reach(int from, double budget, string unit = "") =>
            Search(from, -1, budget * (1 + 1e-7), unit, new Dictionary<int, int>());

        float[] CostsOf(string unit) =>
            Array.Find(play.steps, each => each.unit == unit)?.costs ?? throw new ArgumentException($"There is no unit '{unit}'.");

        Dictionary<int, double> Search(int from, int goal, double budget, string unit, Dictionary<int, int> cameFrom)
        {
            float[] costs = CostsOf(unit);
            var settled = new Dictionary<int, double>();
            var waiting = new SortedSet<(double cost, int cell, int before)> { (0, from, -1) };
            while (IsCell(from) && waiting.Count > 0 && !settled.ContainsKey(goal))
            {
                var next = waiting.Min;
                waiting.Remove(next);
                if (settled.ContainsKey(next.cell)) continue;
                settled[next.cell] = next.cost;
                cameFrom[next.cell] = next.before;
                for (int step = 6 * next.cell; step < 6 * next.cell + 6; step++)
                    if (costs[step] >= 0 && next.cost + costs[step] <= budget && !settled.ContainsKey(play.links[step]))
                        waiting.Add((next.cost + costs[step], play.links[step], next.cell));
            }
            return settled;
        }

        Play Rules => play.layers?.Length > 0 ? play : throw new InvalidOperationException("This map is from an earlier Hex Terrain; export it again.");

        Layer LayerNamed(string name) => Rules.layers[NumberOf(Rules.layers, each => each.name, name, "layer")];

        static int NumberOf<T>(T[] kinds, Func<T, string> nameOf, string name, string what)
        {
            int number = Array.FindIndex(kinds, each => nameOf(each) == name);
            return number >= 0 ? number : throw new ArgumentException($"There is no {what} '{name}'.");
        }

        void SetRoadBit(int cell, int bit, bool isSet)
        {
            double[] roads = LayerNamed("roads").values;
            roads[cell] = isSet ? (int)roads[cell] | bit : (int)roads[cell] & ~bit;
        }

        static int Back(int side) => (side + 3) % 6;

        /// <summary>Works out the steps into and out of a cell again, by the rules that Hex Terrain has in Blender.</summary>
        void Reprice(int cell)
        {
            foreach (Steps unit in Rules.steps)
                for (int side = 0; side < 6; side++)
                {
                    int other = Neighbour(cell, side);
                    if (other < 0) continue;
                    unit.costs[6 * cell + side] = Price(unit, cell, side, other);
                    unit.costs[6 * other + Back(side)] = Price(unit, other, Back(side), cell);
                }
        }

        float Price(Steps unit, int from, int side, int to)
        {
            if (LayerOf(to, "blocked") != 0) return -1;
            double cost = unit.entry[cells.terrain[to]] < 0 ? double.PositiveInfinity : unit.entry[cells.terrain[to]];
            if (!unit.flies) cost = AlongWays(unit, from, side, cost) + Toll(from, side, to);
            return double.IsInfinity(cost) ? -1 : (float)cost;
        }

        /// <summary>A road or a river over a type that the unit cannot enter is left only along itself.</summary>
        double AlongWays(Steps unit, int from, int side, double entry)
        {
            int roads = unit.road_cost >= 0 ? (int)LayerOf(from, "roads") : 0;
            int rivers = unit.river_cost >= 0 ? play.river_sides[from] : 0;
            bool isOnABridge = (roads | rivers) != 0 && unit.entry[cells.terrain[from]] < 0 && LayerOf(from, "blocked") == 0;
            double cost = isOnABridge ? double.PositiveInfinity : entry;
            if ((roads >> side & 1) != 0) cost = Math.Min(entry, unit.road_cost);
            if ((rivers >> side & 1) != 0) cost = Math.Min(Math.Min(entry, cost), unit.river_cost);
            return cost;
        }

        /// <summary>What an edge, a river and a climb add to a step.</summary>
        double Toll(int from, int side, int to)
        {
            int edge = play.edges[6 * from + side];
            double toll = edge > 0 ? play.edge_kinds[edge - 1].cost : 0;
            double rise = (double)play.footing[to] - play.footing[from];
            if (toll < 0 || Math.Abs(rise) > play.highest_step) return double.PositiveInfinity;
            int ways = play.river_sides[from] | (int)LayerOf(from, "roads");
            if (play.rivers[to] >= 0 && (ways >> side & 1) == 0) toll += play.river_cost;
            return toll + play.climb_cost * Math.Max(rise, 0);
        }

        static long Key(Cube cube) => (long)cube.q * 1000003 + cube.r;

        int Stored(Cube cube)
        {
            if (index == null)
            {
                index = new Dictionary<long, int>(Count);
                for (int each = 0; each < Count; each++) index[Key(CubeOf(each))] = each;
            }
            return index.TryGetValue(Key(cube), out int cell) ? cell : -1;
        }
    }
}
