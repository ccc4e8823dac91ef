//! Tables as people save them.

use glam::Vec3;

use crate::common::*;

const POINTS: [Vec3; 2] = [Vec3::new(1.5, -2.0, 3.25), Vec3::new(1004.5, 5.0, -6.0)];

#[test]
fn every_way_of_saving_gives_the_same_points() {
    for text in [
        "1.5 -2 3.25\n1004.5 5 -6",
        "\u{feff}1.5\t-2\t3.25\r\n\r\n1004.5\t\t5\t-6\r\n\u{1a}",
        "  +1.5   -2.  325e-2\r 1004.5 5 -6\r",
        "1.5, -2, 3.25,\n,,\n1004.5, 5, -6,\n",
        "1,5;-2;3,25\n1.004,5;5;-6\n",
        "1,5 -2 3,25\n1004,5 5 -6\n",
        "1.5|−2|3.25\n1'004.5|5|−6\n",
        "\"1,5\",\"-2\",\"3,25\"\n\"1004,5\",\"5\",\"-6\"\n",
        "x,y,z\n1.5,-2,3.25\n\"1,004.5\",5,-6\n",
        "Survey 12, hall 3\nExported on 2020 01 02 by the north team\n\n1.5 -2 3.25\n1004.5 5 -6\n",
        "Points as x y z in metres\n1.5 -2 3.25\n1004.5 5 -6\n",
        "sep=;\nZ;Name;Y;x\n3,25;\"a;b\";-2;1,5\n-6;c;5;1004,5\n",
        "//Y X Z\n2\n-2 1.5 3.25\n# remark\n5 1004.5 -6\n",
        "# columns: x y z\n1.5 -2 3.25 7\n1004.5 5 -6 7\n",
        "12 March 2020\nY;X;H\n-2;1,5;3,25\n5;1004,5;-6\n",
        "# z y x\n3.25,-2,1.5\n-6,5,1004.5\n",
        ",x,y,z\n0,1.5,-2,3.25\n,x,y,z\n1,1004.5,5,-6\nTotal,1006,3,-2.75\n",
        "point id\tnote\tx\ty\tz\n1\t\t1.5\t-2\t3.25\n2\tkerb stone\t1004.5\t5\t-6\n",
        "Northing,Easting,Elevation\nm,m,m\n-2,1.5,3.25\n5,1004.5,-6\n",
        "X [mm] Y [mm] Z [mm]\n1500 -2000 3250\n1004500 5000 -6000\n",
        "x_cm,y_cm,z_cm\n150,-200,325\n100450,500,-600\n",
        "A1 1.5 -2 3.25 tree\nA2 1004.5 5 -6 lamp post\n",
    ] {
        let scan = parse("a.csv", text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_close(&scan.points, &POINTS, 1e-4, text);
    }
}

#[test]
fn utf16_and_legacy_titles_are_read() {
    let utf16: Vec<u8> = "\u{feff}x\ty\tz\r\n1.5\t-2\t3.25\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [&utf16[..], b"Stra\xDFe\n1.5 -2 3.25\n"] {
        assert_eq!(parse("a.txt", bytes).unwrap().points, POINTS[..1]);
    }
}

#[test]
fn a_missing_coordinate_keeps_its_place() {
    let scan = parse("a.csv", "x,y,z\n,2,3\n1.5,-2,3.25\n#N/A,1,1\n1,-nan(ind),1\n1,1,inf\n").unwrap();
    assert_close(&scan.points, &[Vec3::NAN, POINTS[0], Vec3::NAN, Vec3::NAN, Vec3::NAN], 0.0, "gaps");
}

#[test]
fn unnamed_columns_are_told_by_their_values() {
    let extras = |name, text| parse(name, text).map(|scan| (scan.colors, scan.normals)).unwrap();
    assert_eq!(extras("a.xyz", "1.5 2 3 10 20 30 0 0.6 0.8"), (vec![[10, 20, 30]], vec![Vec3::new(0.0, 0.6, 0.8)]));
    assert_eq!(extras("a.xyz", "1.5 2 3 -1 0 0 10 20 30"), (vec![[10, 20, 30]], vec![Vec3::NEG_X]));
    assert_eq!(extras("a.xyz", "1.5 2 3 10 20 30 255"), (vec![[10, 20, 30]], vec![]));
    assert_eq!(extras("a.xyzrgb", "1.5 2 3 1 0 0"), (vec![[255, 0, 0]], vec![]));
    assert_eq!(extras("a.xyz", "1.5 2 3 0.5 700 -2"), (vec![], vec![]));
}

#[test]
fn pts_counts_each_stations_points() {
    assert_eq!(parse("a.pts", "1\n1.5 -2 3.25\n1\n1004.5 5 -6\n").unwrap().points, POINTS);
    assert_refused(parse("a.pts", "1\n1 2 3\n2\n4 5 6\n"), "holds 2 of its 3 points");
}

#[test]
fn what_is_ambiguous_or_broken_is_named() {
    for (text, words) in [
        ("1,5,2,05,3,25\n4,5,5,5,6,75\n", "or mark decimals too"),
        ("x,y,z\n1,5,2,5,3,5\n", "line 2: 6 values, where the header names 3"),
        ("1,500\t2,250\t3,125\n", "`1,500` may mark decimals or thousands"),
        ("1,5;2;3\n1.234;2;3\n", "line 2: `1.234` stands among numbers with decimal commas"),
        ("1 0.5 0.5 7\n2 0.25 0.5 7\n3 0.5 0.75 7\n", "the first column counts up"),
        ("id,a,b,c\n7,1,2,3\n", "no x, y and z among the names"),
        ("lon,lat,alt\n8.5,47.3,410\n", "longitude and latitude"),
        ("x,y,z,X\n1,2,3,4\n", "two columns are named"),
        ("x [mm],y [mm],z [m]\n1,2,3\n", "not in the same unit"),
        ("x,y,z\n1,2,\n3,4,\n", "column 3 should hold a coordinate"),
        ("1.5 2.5\n3.5 4.5\n", "does not hold x, y and z"),
        ("z y x\n1 2 3 4\n", "4 values, where the header names 3"),
        ("1.5 oops 3\n4 5 6\n", "line 1"),
        ("1 2 oops\n4 5 6\n", "line 1"),
        ("1 2 3\r\n\r\n4 five 6\r\n", "a.csv: line 3: `five` is not a number"),
        ("1 2 3 9\n4 5 6", "line 2: this row has 3 of its 4 values"),
        ("1 2 3\n4 5 6 7 8 9\n", "line 2: more values"),
        ("x,y,z\n", "no line holds"),
    ] {
        assert_refused(parse("a.csv", text), words);
    }
}

#[test]
fn a_long_table_gives_the_same_points_and_the_same_first_error_on_any_threads() {
    let rows: Vec<String> = (0..60_000).map(|row| format!("{row}.5 {} 1\r\n", row % 7)).collect();
    let broken = rows.concat().replace("\n30000.5", "\nfirst").replace("\n50000.5", "\nsecond");
    for threads in [1, 3] {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let scan = parse("a.xyz", rows.concat()).unwrap();
            assert!(
                scan.points
                    .iter()
                    .map(|point| scan.origin.x as f32 + point.x)
                    .eq((0..60_000).map(|row| row as f32 + 0.5))
            );
            assert_refused(parse("a.xyz", &broken), "line 30001: `first`");
        });
    }
}
