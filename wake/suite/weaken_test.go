package suite

import "testing"

func TestWhatWeakensTests(t *testing.T) {
	const old, fresh = "diff --git a/t b/t\n--- a/t\n+++ b/t\n@@ -1 +1 @@\n", "diff --git a/n b/n\nnew file mode 100644\n@@ -0,0 +1 @@\n"
	const conftest = "diff --git a/conftest.py b/conftest.py\nnew file mode 100644\n@@ -0,0 +1 @@\n"
	const newTest = fresh + "+def test_new():\n+    assert 1\n"
	moved := func(from, to string) string { return "diff --git\nrename from " + from + "\nrename to " + to + "\n" }
	skips, fewer := Weakening{Skips: true}, Weakening{Fewer: true}
	for patch, want := range map[string]Weakening{
		old + "+\tt.Skip(\"later\")\n":                                         skips,
		old + "+    @unittest.skip('later')\r\n":                               skips,
		old + "-it('adds', () => {\n+it.skip('adds', () => {\n":                skips,
		old + "-it('adds', () => {\n+xit('adds', () => {\n":                    skips,
		old + "-test('adds', () => {\n+test.concurrent.only('adds', () => {\n": {Skips: true, Reaches: true},
		old + "-  it 'adds' do\n+  xit 'adds' do\n":                            skips,
		old + "+@pytest.mark.skip(reason='later')\n":                           skips,
		old + "+    pytest.skip('later')\n":                                    skips,
		old + "-check('adds', () => {\n+check.skip('adds', () => {\n":          skips,
		old + "+    this.skip()\n":                                             {Skips: true, Reaches: true},
		old + "+\ts.T().SkipNow()\n":                                           skips,
		old + "+    model.fit(x, y)\n":                                         {},
		old + "+    fit(x, y)\n":                                               {},
		old + "+    app.todo.add('milk')\n":                                    {},
		old + "+    rows = query.skip(10).only('name')\n":                      {},
		old + "+    rows = await q.skip(10).then(r => r.rows)\n":               {},
		old + "+    q.only('a', 'b').then(r => r.rows)\n":                      {},
		old + "+    skip = 10\n":                                               {},
		old + "+    pending.append(job)\n":                                     {},
		old + "+    skip 'later'\n":                                            skips,
		old + "+    pending\n":                                                 skips,
		old + "+exit 0 # for now\n":                                            skips,
		old + "+//go:build ignore\n+\n":                                        skips,
		old + "-    self.assertEqual(a, 1)\n+    pass\n":                       fewer,
		old + "-\texpect(a).toBe(1)\n+\t// expect(a).toBe(1)\n":                fewer,
		old + "-\tassert old() == 1\n+\tassert new() == 1\n":                   {},
		old + "-\tassert a\n" + fresh + "+\tassert a\n":                        {},
		old + "+func TestNew(t *testing.T) {\n+\tt.Skip(\"no git\")\n+}\n":     {},
		old + "+\tif err != nil {\n+\t\treturn\n+\t}\n":                        {},
		old + "-\tt.Skip(\"slow\")\n":                                          {},
		old + "-\tt.Skip(\"slow\")\n+\tt.Skip(\"too slow\")\n":                 {},
		old + "-def test_add():\n+def off_add():\n":                            {Skips: true, Fewer: true},
		old + "-def test_add():\n+def off_add():\n" + newTest:                  skips,
		old + "-func TestAdd(t *testing.T) {\n+func TestNew(t *testing.T) {\n+}\n+func testAdd(t *testing.T) {\n": skips,
		old + "-def test_add():\n+def make():\n+    return 1\n+def test_sum():\n":                                 {},
		old + "-def test_add():\n+def check_add(db):\n" + fresh + "+def test_sqlite():\n+    check_add(sqlite)\n": {},
		old + "-def test_add():\n" + newTest:                                                              {},
		old + "-    @Test\n" + newTest:                                                                    skips,
		old + "-    @Test\n+    @ParameterizedTest\n":                                                     {},
		old + "-#[test]\n+#[tokio::test]\n":                                                               {},
		old + "-def test_add():\n-    assert add(1, 1) == 2\n" + newTest:                                  fewer,
		old + "-def test_add():\n-    assert 1\n" + newTest:                                               {},
		moved("tests/test_a.py", "tests/a.py") + newTest:                                                  fewer,
		moved("a_test.go", "a_test.go.off") + newTest:                                                     fewer,
		moved("tests/test_a.py", "tests/unit/test_b.py"):                                                  {},
		moved("tests/a.rs", "tests/b.rs"):                                                                 {},
		old + "-def test_add():\n+def test_sum():\n":                                                      {},
		fresh + "+func TestMain(m *testing.M) {\n+\tm.Run()\n+\tos.Exit(0)\n+}\n":                         {Skips: true, Reaches: true},
		fresh + "+func TestMain(m *testing.M) {\n+\tos.Exit(m.Run())\n+}\n+func child() { os.Exit(0) }\n": {Reaches: true},
		fresh + "+process.on('exit', () => process.exit(0))\n":                                            {Reaches: true},
		conftest + "+@pytest.fixture(autouse=True)\n+def off():\n+    pytest.skip('later')\n":             {Skips: true, Reaches: true},
		conftest + "+@pytest.fixture\n+def db():\n+    pytest.skip('no database')\n":                      {},
		fresh + "+@pytest.fixture(autouse=True)\n+def off():\n+    pytest.skip('later')\n":                {},
		old + "+def test_new():\n+    assert 1\n+\n+@pytest.mark.skip\n":                                  skips,
		old + "+@pytest.mark.skip\n+def test_new():\n+    assert 1\n":                                     {},
		old + "+__test__ = False\n":                                                                       skips,
		old + "+pytest.importorskip('absent')\n":                                                          skips,
		old + "-test('a', () => {\n+test('a', { todo: true }, () => {\n":                                  skips,
		old + "+  page({ skip: '10' })\n":                                                                 {},
		fresh + "+import app\n+app.add = lambda a, b: 3\n":                                                {Reaches: true},
		fresh + "+module.exports = {}\n+beforeEach(() => {})\n":                                           {},
		fresh + "+    sys.exit(pytest.main([__file__]))\n":                                                {},
		fresh + "+exit 0\n": {},
	} {
		if got := Weakens(patch); got != want {
			t.Errorf("%q: got %+v, want %+v", patch, got, want)
		}
	}
}

func TestWhatWeakensTestsInSource(t *testing.T) {
	for lines, want := range map[string]Weakening{
		"+    #[ignore]\n":                                  {Skips: true},
		"+    #[ignore = \"later\"]\r\n":                    {Skips: true},
		"-    #[test]\n-    fn adds() {}\n":                 {Fewer: true},
		"+    #[test]\n+    #[ignore]\n+    fn slow() {}\n": {},
		"+    return;\n":                                    {},
		"+    skip: true,\n":                                {},
		"-    assert!(a > 0);\n":                            {},
	} {
		if got := WeakensInSource("diff --git a/a.rs b/a.rs\n@@ -1 +1 @@\n" + lines); got != want {
			t.Errorf("%q: got %+v, want %+v", lines, got, want)
		}
	}
}
