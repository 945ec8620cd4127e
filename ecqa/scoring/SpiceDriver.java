import module java.base;

import edu.anu.spice.Evaluation;
import edu.anu.spice.SceneGraph;
import edu.anu.spice.SpiceParser;
import edu.anu.spice.TupleSet;
import edu.stanford.nlp.ie.NumberNormalizer;
import edu.stanford.nlp.ling.CoreAnnotations.SentencesAnnotation;
import edu.stanford.nlp.parser.lexparser.EnglishTreebankParserParams;
import edu.stanford.nlp.pipeline.StanfordCoreNLP;
import edu.stanford.nlp.semgraph.SemanticGraphCoreAnnotations.CollapsedCCProcessedDependenciesAnnotation;
import edu.stanford.nlp.semgraph.SemanticGraphFactory;
import edu.stanford.nlp.trees.GrammaticalStructure.Extras;
import edu.stanford.nlp.trees.TreeCoreAnnotations.TreeAnnotation;
import edu.stanford.nlp.util.Filters;
import org.json.simple.JSONValue;

/**
 * The SPICE jar's two steps, apart, so that parses can be cached. See java.py.
 *
 * <p>`parse` answers a text with its tuples, and `match` answers two lists of tuples with their
 * score. The jar's own main class needs a JavaScript engine that Java 15 removed.
 */
public class SpiceDriver extends SpiceParser {
    SpiceDriver() {
        super(null, 1, true);
    }

    public static void main(String[] arguments) {
        var spice = new SpiceDriver();
        Function<Object, Object> answer = arguments[0].equals("parse") ? spice.parser() : spice::match;
        var lines = new BufferedReader(new InputStreamReader(System.in)).lines().iterator();
        while (lines.hasNext()) {
            var batch = new ArrayList<Object>();
            while (lines.hasNext() && batch.size() < 256) {
                batch.add(JSONValue.parse(lines.next()));
            }
            for (Object result : batch.parallelStream().map(answer).toList()) {
                IO.println("answer " + JSONValue.toJSONString(result));
            }
        }
    }

    Function<Object, Object> parser() {
        var properties = new Properties();
        properties.setProperty("annotators", "tokenize,ssplit,parse,lemma");
        // CoreNLP would build three dependency graphs, of which the jar reads one.
        properties.setProperty("parse.buildgraphs", "false");
        var pipeline = new StanfordCoreNLP(properties);
        var english = new EnglishTreebankParserParams();
        var grammar = english.treebankLanguagePack()
            .grammaticalStructureFactory(Filters.acceptFilter(), english.typedDependencyHeadFinder());
        return text -> {
            var annotation = pipeline.process((String) text);
            for (var sentence : annotation.get(SentencesAnnotation.class)) {
                var structure = grammar.newGrammaticalStructure(sentence.get(TreeAnnotation.class));
                sentence.set(
                    CollapsedCCProcessedDependenciesAnnotation.class,
                    SemanticGraphFactory.generateCCProcessedDependencies(structure, Extras.NONE));
                // The jar runs a slow named-entity tagger here, and reads only the numbers' values.
                NumberNormalizer.findNumbers(sentence);
            }
            return parseAnnotation(annotation).tuples;
        };
    }

    Object match(Object request) {
        var pair = (List<?>) request;
        return new Evaluation(tupleSet(pair.get(0)), tupleSet(pair.get(1)), false, true).f;
    }

    @SuppressWarnings("unchecked")
    TupleSet tupleSet(Object tuples) {
        var scene = new SceneGraph(synonyms, true);
        ((List<ArrayList<String>>) tuples).forEach(scene::addTuple);
        return new TupleSet(scene);
    }
}
