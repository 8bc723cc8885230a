import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;

/** DuckPeer SQL: runs the statements on an in-memory database. */
public class DuckPeer {
    public static void main(String[] args) throws Exception {
        try (Connection db = DriverManager.getConnection("jdbc:duckdb:"); Statement sql = db.createStatement()) {
            sql.execute(args[0]);
        }
    }
}
