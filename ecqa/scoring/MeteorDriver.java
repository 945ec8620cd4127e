import edu.cmu.meteor.scorer.MeteorConfiguration;
import edu.cmu.meteor.scorer.MeteorScorer;
import edu.cmu.meteor.util.Constants;
import org.json.simple.JSONValue;

/** Answers [prediction, reference] with its score under `-l en -norm`. See java.py. */
void main(String[] arguments) throws Exception {
    var configuration = new MeteorConfiguration();
    configuration.setLanguage("en");
    configuration.setNormalization(Constants.NORMALIZE_KEEP_PUNCT);
    // The jar's own search for this file fails where its path has a space.
    configuration.setParaFileURL(new File(arguments[0]).toURI().toURL());
    var scorer = new MeteorScorer(configuration);
    new BufferedReader(new InputStreamReader(System.in)).lines().forEach(line -> {
        var pair = (List<?>) JSONValue.parse(line);
        double score = scorer.getMeteorStats((String) pair.get(0), (String) pair.get(1)).score;
        IO.println("answer " + score);
    });
}
