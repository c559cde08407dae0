# Usage: awk -v form=FORM -v rows=ROWS -f inputs.awk
# Prints a file of that many rows or points, for features.sh. Movers have 100 points each.
function lat(i) { return 52 + i % 997 / 1e4 }
function lon(i) { return 13 + i / 1e7 }
function dbm(t, cell) { return -85 + 15 * sin(t / 40 + cell) }
function building(west, south, east, north, height) {
    return sprintf("{\"type\": \"Feature\", \"properties\": {\"height\": %d}, \"geometry\": {\"type\": \"Polygon\", " \
        "\"coordinates\": [[[%g, %g], [%g, %g], [%g, %g], [%g, %g], [%g, %g]]]}}", height,
        west, south, east, south, east, north, west, north, west, south)
}

BEGIN {
    head["sites"] = "lat,lon,azimuth"
    head["delays"] = "delay_ms"
    head["csv"] = "name,t_s,lat,lon"
    head["fcd"] = "<fcd-export>"
    tail["fcd"] = "</fcd-export>"
    head["gpx"] = "<gpx>"
    tail["gpx"] = "</gpx>"
    head["plan"] = "{\"mission\": {\"vehicleType\": 2, \"hoverSpeed\": 50, \"plannedHomePosition\": [52, 13, 0], \"items\": ["
    tail["plan"] = "]}}"
    head["msi"] = "GAIN 15 dBi\nVERTICAL 2\n0 0\n90 20\nHORIZONTAL " rows
    head["rows"] = "t_ms,cell,rsrp_dbm"
    head["columns"] = "t_ms,cell1,cell2,cell3,cell4,cell5"
    head["serving"] = "t_ms,PCI,RSRP,N1 PCI,N1 RSRP"
    head["packets"] = "t_ms,bytes"
    head["geojson"] = "{\"type\": \"FeatureCollection\", \"features\": ["
    tail["geojson"] = "]}"
    head["levels"] = "x_m,y_m,rsrp_dbm"
    head["masts"] = "name,x_m,y_m"
    head["drive"] = "t_ms,x_m,y_m,cell,rsrp_dbm"

    # Buildings, pixels and levels are on a square grid, which reaches 1,200 m from the origin.
    across = int(sqrt(rows))
    step_m = 2400 / across
    if (form ~ /^(geojson|asc|levels)$/) rows = across * across
    head["asc"] = "ncols " across "\nnrows " across "\nxllcorner -1200\nyllcorner -1200\ncellsize " step_m

    if (form in head) print head[form]
    for (i = 0; i < rows; i++) {
        mover = int(i / 100)
        t = i % 100
        if (form == "sites") printf "%.7f,%.7f,%d\n", lat(i), lon(i), i % 360
        if (form == "delays") print 20 + i % 997 / 10
        if (form == "csv") printf "u%d,%d,%.7f,%.7f\n", mover, t, lat(i), lon(i)
        if (form == "bonnmotion") printf "%d %d %d%s", t, i % 997, mover, t == 99 ? "\n" : " "
        if (form == "ns2" && !t) printf "$node_(%d) set X_ 0\n$node_(%d) set Y_ 0\n", mover, mover
        if (form == "ns2") printf "$ns_ at %d \"$node_(%d) setdest %d %d 9\"\n", t, mover, i % 997, mover
        if (form == "fcd") {
            if (!t) printf "<timestep time=\"%d\">\n", mover
            printf "<vehicle id=\"v%d\" x=\"%d\" y=\"%d\"/>\n", t + 100 * int(mover / 100), i % 997, 9 * t
            if (t == 99) print "</timestep>"
        }
        if (form == "gpx") {
            if (!t) print "<trk><trkseg>"
            printf "<trkpt lat=\"%.7f\" lon=\"%.7f\"><time>2024-03-25T10:%02d:%02dZ</time></trkpt>\n", lat(i), lon(i), t / 60, t % 60
            if (t == 99) print "</trkseg></trk>"
        }
        if (form == "plan") printf "%s{\"command\": 16, \"frame\": 3, \"params\": [0, 0, 0, null, %.7f, %.7f, 50]}\n", i ? "," : "", lat(i), lon(i)
        if (form == "msi") printf "%.1f %.2f\n", 360 * i / rows, 12 - 12 * cos(6.2832 * i / rows)
        if (form == "packets") printf "%d,%d\n", i, 100 + i % 997

        x = i % across * step_m - 1200
        y = int(i / across) * step_m - 1200
        if (form == "asc") printf "%.1f\n", 50 + 20 * sin(x / 200) * cos(y / 300)
        if (form == "levels") printf "%.3f,%.3f,%.1f\n", x, y, dbm(x, y / 100)
        if (form == "geojson") printf "%s%s\n", i ? "," : "", building(x, y, x + step_m / 2, y + step_m / 2, 6 + i % 18)
        if (form == "masts") printf "m%d,%d,0\n", i, 50 * i - 1200
        if (form == "drive") printf "%d,%.1f,%.1f,m%d,%.1f\n", 100 * i, x, y, i % 50, \
            dbm(x, y / 30) + 60 - 5 * log(1 + (x + 1200 - i % 50 * 50) ^ 2 + y ^ 2)

        # A drive meets a new cell every 10 s.
        t = form == "rows" ? int(i / 5) : i
        cell = int(t / 100) + (form == "rows" ? i % 5 : 0)
        if (form == "rows") printf "%d,%d,%.1f\n", 100 * t, cell, dbm(t, cell)
        if (form == "serving") printf "%d,%d,%.1f,%d,%.1f\n", 100 * t, cell, dbm(t, cell), cell + 1, dbm(t, cell + 1)
        if (form == "columns") printf "%d,%.1f,%.1f,%.1f,%.1f,%.1f\n", 100 * t, dbm(t, 1), dbm(t, 2), dbm(t, 3), dbm(t, 4), dbm(t, 5)
    }
    if (form in tail) print tail[form]
}
