use std::collections::BTreeSet;
use std::path::Path;

use super::*;
use crate::support::error::Result;

fn read(text: &str) -> Result<Matrix> {
    Matrix::from_csv(text, Path::new("m.csv"), &BTreeSet::from(["a", "b", "=c"]))
}

#[test]
fn spreadsheet_habits_read_like_clean_csv() {
    let clean = read("test,f1,f2\na,1,0\nb,1,0\n").unwrap();
    let found_by: Vec<_> = clean
        .faults
        .iter()
        .map(|fault| (fault.status, fault.found_by.clone()))
        .collect();
    assert_eq!(
        found_by,
        [(Status::Found, vec![0, 1]), (Status::Survived, vec![])]
    );
    for saved in [
        "Faults, by test;;\n;;\nTest;f1;f2\na;TRUE;FALSE\n\nb; x ;",
        "sep=;\ntest;f1;f2;;\na;1,0;0,0;;\nb;WAHR;FALSCH",
        "\tf1\tf2\na\t1\t0\nb\t1\t0",
        ",test,f1,f2\n,a,1,0\n,b,1,0",
        "f1,Notes,f2,Test\n1,slow,0,a\n1,,0,b",
        "test,f1,f2\na,1.00E+00,0.00E+00\nb,1.0,0",
        "name,f1,f2\na,1,0\nb,1,0",
        "fault,a,b\nf1,1,1\nf2,0,0",
        "Results\n,a,b\nf1,X,yes\nf2,,",
    ] {
        assert_eq!(read(saved).unwrap(), clean, "{saved}");
    }
}

#[test]
fn what_is_written_reads_back() {
    let fault = |name: &str, status, found_by: &[usize]| Fault {
        name: name.into(),
        status,
        found_by: found_by.into(),
    };
    let matrix = Matrix {
        run: Some("12e4".into()),
        tests: vec!["a".into(), "=c".into()],
        faults: vec![
            fault("+ with -, \"x\"", Status::Found, &[1]),
            fault("loop", Status::Timeout, &[]),
            fault("type", Status::Unviable, &[]),
        ],
    };
    assert_eq!(read(&matrix.to_csv()).unwrap(), matrix);
}

#[test]
fn a_bad_matrix_is_refused_with_its_row() {
    for (text, message) in [
        ("test,f\na,1\n\nz,1", "m.csv:4: unknown test `z`"),
        ("Title\nfault,a,z\nf,1,1", "m.csv:2: unknown test `z`"),
        (
            "test,f,g\na,1",
            "m.csv:2: this row has 2 cells, and the header has 3",
        ),
        (
            "test,f\na,1,1",
            "m.csv:2: this row has 3 cells, and the header has 2",
        ),
        (
            "test,,f\na,1,1",
            "m.csv:2: cell 2 of this row has no heading",
        ),
        ("test,f\n,1", "m.csv:2: this row has no name"),
        (
            "test,f\na,2",
            "m.csv:2: `2` under `f` is neither yes nor no",
        ),
        ("test,f,f\na,1,1", "m.csv:1: two columns are named `f`"),
        (
            "test,run,f\na,r1,1\nb,r2,1",
            "m.csv:3: the matrix mixes runs: this row is of run `r2`",
        ),
        (
            "test,f\na,1\ntest,g,h\nb,1,1",
            "m.csv:3: the matrix mixes runs: this row is a second header",
        ),
        (
            "test,f\na,1\na,0",
            "m.csv:3: the matrix mixes runs: `a` already has a row on line 2",
        ),
        (
            "fault,status,a\nf,survived,1",
            "m.csv:2: the status is `survived`",
        ),
        ("fault,status,a\nf,dead,1", "m.csv:2: unknown status `dead`"),
        ("test,f\n", "m.csv:1: the matrix is empty"),
        ("", "m.csv:1: found no header row"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
